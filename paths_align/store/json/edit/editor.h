#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "match/finder.h"
#include "store/dialect/dialect.h"
#include "store/encoding.h"
#include "store/faults.h"
#include "store/json/edit/edit_sink.h"
#include "store/json/edit/recent_findings.h"
#include "store/json/fields/field_cursor.h"
#include "store/json/index/indexed_line.h"
#include "store/json/parse/parser.h"
#include "store/json/uri/uri_object.h"
#include "store/text/editor.h"

namespace paths_align::store::json {

class HitLevel;
class Level;
class LevelBase;

// Applies the rules to every string of one document, and to the documents inside those strings.
//
// It edits as it scans. What only the end of an object reveals, such as a clash of keys, is noted,
// and the document is then done again.
class Editor {
 public:
  struct Record {
    std::string_view text;  // UTF-8
    const match::Matcher& matcher;
    EditList* edits;     // is added to; may be null
    const char* saved;   // where the record lies in that list's bytes
    Encoding encoding;   // of those bytes
    std::uint64_t line;  // in JSON Lines, else 0
    std::size_t first_candidate;
    std::span<const Scope> take;
  };

  Editor(const Policy& policy, Parser& parser);
  ~Editor();

  // Both add to `outcome`, unless there is an error.
  std::optional<SyntaxError> edit_document(const Record& record, Outcome& outcome);
  void edit_plain_text(const Record& record, Outcome& outcome);
  // The quick way to do edit_document(). If it returns false, it has changed nothing.
  bool edit_hits(const Record& record, IndexedLine& line, Outcome& outcome);

 private:
  friend class HitLevel;
  friend class Level;
  friend class LevelBase;
  // A string's offset in each of the documents around it, which is the same in every pass.
  using Address = std::vector<std::size_t>;

  template <typename Pass>
  std::optional<SyntaxError> repeat(const Record& record, Outcome& outcome, Pass pass);
  Level& enter(std::string_view text, std::span<const Route> routes, std::size_t first_candidate,
               EditSink& sink);
  // Inside a key the edits always matter, as they make its new name.
  bool only_counts() const { return record_->edits == nullptr && depth_ == 1; }
  // Returns whether anything was replaced.
  bool edit_string(std::string_view decoded, EditSink& sink);
  // For a string that is not taken itself, but whose JSON may have fields that are.
  void edit_fields(std::string_view decoded, std::span<const Route> routes, EditSink& sink);
  // For text that a shell reads.
  void edit_command(std::string_view command, EditSink& sink);
  // For a line of a notebook's cell. In one that starts with `%%`, the language is not known.
  void edit_cell_line(std::string_view line, bool is_foreign, EditSink& sink);
  // For what lies between two strings, from `offset` on.
  void edit_comments(std::string_view gap, std::size_t offset, EditSink& sink);
  void edit_as_text(std::string_view text, std::size_t offset, EditSink& sink,
                    const std::function<void(text::Editor&)>& edit_part);
  // For npm's `file:/a`, whose path has no escapes.
  void edit_file_dependency(std::string_view text, EditSink& sink);
  // Returns the authority that the object lacks and now needs, if any.
  std::string edit_uri_field(const UriObject& object, std::string_view key, std::string_view text,
                             EditSink& sink);
  void edit_other_scheme(std::string_view uri, EditSink& sink);
  // Counts all that spells an old path in `text` as a near miss.
  void leave(std::string_view text, std::string_view reason);
  void edit_json(std::string_view text, std::span<const Route> routes, EditSink& sink);
  void edit_text(std::string_view text, EditSink& sink);
  void accept(std::string_view text, std::span<const match::Finding> findings, EditSink& sink);
  void accept_fitting(std::string_view text, std::span<const match::Finding> findings,
                      EditSink& sink);
  text::Use use_of_string() const;
  void report(ProblemKind kind, const std::string& message);
  // Marks a string of the innermost document for the next pass.
  void note(std::size_t offset);
  bool is_noted(std::size_t offset) const;
  Address address_of(std::size_t offset) const;

  const Policy& policy_;
  Parser& parser_;
  match::Finder finder_;
  RecentFindings recent_;
  std::vector<std::unique_ptr<Level>> levels_;
  std::unique_ptr<HitLevel> hit_level_;
  const LevelBase* outermost_ = nullptr;  // the first level, or the one that stands in for it
  std::size_t depth_ = 0;

  const Record* record_ = nullptr;
  Outcome* outcome_ = nullptr;
  bool is_history_ = true;  // of this record's strings
  std::optional<const dialect::Dialect*> cell_language_;
  std::vector<Route> routes_;
  std::optional<AsciiCheck> ascii_check_;
  Positions positions_{{}, 1};
  std::set<Address> noted_;  // keys that must stay, and commands that no shell reads
};

}  // namespace paths_align::store::json
