#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "match/counted_text.h"
#include "match/finder.h"
#include "store/store.h"
#include "store/text/escapes.h"
#include "store/text/like_for_like.h"
#include "store/text/value.h"
#include "store/text/variables.h"

namespace paths_align::store::text {

// The replacements that the rules make in one Value.
struct Matches {
  std::vector<match::Finding> findings;
  std::string pointer;  // of the value, in a format that has keys

  explicit operator bool() const { return !findings.empty(); }
  // Whether the new text has one of these bytes.
  bool adds_any(std::string_view bytes) const;
  // The same, but for bytes that the old path had too: the file copes with those already.
  bool brings_any(const Value& value, std::string_view bytes) const;
  // The whole value afterwards.
  std::string result(const Value& value) const;
};

// What npm and pnpm write before the path of a dependency. It looks like a URI, but has no escapes.
inline constexpr std::string_view kFileSpecifier = "file:";
bool is_file_specifier(std::string_view text);

// For a finding in a part of a text that begins at `offset`.
void shift(match::Finding& finding, std::size_t offset);

// What a shell does not take literally in the middle of a word, or may not.
inline constexpr std::string_view kShellSigns = " \t!\"#$&'()*;<>?[\\]^`{|}";

// Writes a piece of new text in the escaping of the place where it will stand.
using Escape = std::function<std::string(std::string_view)>;
inline std::string as_given(std::string_view text) { return std::string(text); }

// What a format works with: it hands each value of the text to find(), and says how what was found
// is to be written. To list paths the same is done with an Editor that finds nothing, so a format
// is read by one piece of code. Offsets are those of text(), unless they are a Value's.
class Editor {
 public:
  Editor(const Policy& policy, const match::Matcher& rules);
  Editor(const Policy& policy, const PathVisitor& visit);

  // Moves on to the whole text of a file, or to its next block.
  void start(std::string_view text);
  std::string_view text() const { return text_; }
  bool is_first_block() const { return blocks_ == 1; }
  bool is_listing() const { return rules_ == nullptr; }
  const match::Matcher& rules() const { return *rules_; }  // unless it is listing
  const Policy& policy() const { return policy_; }

  // Whether any rule's old or new path has one of these bytes.
  bool paths_hold_any(std::string_view bytes) const;
  // A quick test of whether find() has anything to do with this decoded text.
  bool may_matter(std::string_view decoded) const;
  // Near misses are counted here, so ask once for each value.
  Matches find(const Value& value, std::string pointer = {});
  // The same with findings that a format has sought itself.
  Matches sift(const Value& value, std::span<const match::Finding> findings,
               std::string pointer = {});

  // These two refuse some findings and drop them: those that a string of this use cannot hold,
  void keep_fitting(const Value& value, Matches& found, Use use);
  // and those that bring one of these bytes, even with `/` for `\`.
  void keep_without(const Value& value, Matches& found, std::string_view bytes);
  // Whether the text uses this variable where a blank would split it: as a bare `$name`, or in a
  // command. In a program only the second counts, since its `${name}` may just join paths.
  bool expands(std::string_view name);
  bool puts_into_command(std::string_view name);

  // The ways to finish with what was found. It is written piece by piece,
  void write(const Value& value, const Matches& found, const Escape& escape);
  void write(const Value& value, const Matches& found, const Escapes& escapes);
  // or the format calls put() itself,
  void count(const Value& value, const Matches& found);
  void put(std::size_t begin, std::size_t end, std::string text);
  // or it stays, and the user is told why the new path cannot stand in this command.
  void refuse(const Value& value, const Matches& found, std::string_view why);

  // Text with no escapes. The new path stands as given wherever `trust` allows.
  void edit_plain(std::size_t begin, std::size_t end, Trust trust = Trust::history);
  // From now on it also leaves a path whose length other lines fix. Call it for each block.
  // It leaves one, too, that would push a line of Fortran past `last_column`, unless that is 0.
  void heed_counts(std::size_t last_column) {
    counted_lines_.start(text_);
    last_column_ = last_column;
  }

  std::string position(std::size_t offset);  // "line 3"
  void add_problem(ProblemKind kind, std::size_t offset, const std::string& message);
  Outcome& outcome() { return outcome_; }
  // Whether find() has met a path to replace, whatever became of it.
  bool has_found() const { return has_found_; }
  // How many it has met, with near misses.
  std::uint64_t mentions() const { return mentions_; }
  // Those of this block, in order.
  const std::vector<match::Edit>& edits();
  std::string edited_text();

 private:
  std::uint64_t line_at(std::size_t offset);
  void note(std::string_view decoded, const match::Finding& finding, std::size_t offset,
            const std::string& pointer);
  bool accepts(const match::Finding& finding);
  void leave(ProblemKind kind, std::string_view decoded, const match::Finding& finding,
             std::size_t offset, std::string_view why);
  void edit_line(std::string_view line, std::size_t begin, Trust trust);
  void edit_escaped_line(const Value& line, std::size_t begin, Trust trust);
  std::string_view why_length_is_fixed(const match::Finding& finding, std::size_t begin,
                                       Trust trust);
  bool fit(std::string_view line, std::size_t begin, match::Finding& finding, Trust trust);
  void list_plain(std::string_view line) const;

  const Policy& policy_;
  const match::Matcher* rules_ = nullptr;
  const PathVisitor* visit_ = nullptr;
  match::Finder finder_;
  Outcome outcome_;
  bool has_found_ = false;
  std::uint64_t mentions_ = 0;
  bool are_paths_often_escaped_ = false;  // an old one has `&` or is not ASCII
  bool are_new_paths_portable_ = true;
  match::CountedLines counted_lines_;
  std::size_t last_column_ = 0;
  std::optional<Variables> expanded_;  // both once they are asked for
  std::optional<Variables> in_commands_;

  std::string_view text_;
  std::vector<match::Edit> edits_;
  std::size_t blocks_ = 0;
  std::uint64_t next_block_line_ = 1;
  std::size_t counted_ = 0;  // `line_` is the line of this offset
  std::uint64_t line_ = 1;
};

}  // namespace paths_align::store::text
