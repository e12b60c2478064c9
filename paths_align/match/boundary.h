#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "match/finding.h"
#include "match/frame.h"
#include "match/line_so_far.h"
#include "match/spelling.h"

// Where a path may begin and end. docs/matching.md has the same rules in words.
namespace paths_align::match {

// What the text before a path says about it.
struct Start {
  bool allowed = false;
  bool allows_bare_drive = false;
  bool allows_one_name = true;  // `@/app` is an import alias, and `**/app` a glob
  Frame frame = Frame::prose;
  char32_t quote = 0;  // the mark that opened its quotation; `*` for bold text
};

// Judges the places of one text, from left to right, in linear time overall.
class StartJudge {
 public:
  explicit StartJudge(std::string_view text) : text_(text), line_(text) {}

  Start judge(const Spelling& spelling);

 private:
  void find_frame(std::size_t at, Start& start);
  bool is_listed(std::size_t at);
  bool is_mention(std::size_t at);
  bool may_start_encoded(std::size_t at, bool opens);
  bool follows_prose(std::size_t at);
  char32_t opening_quote_before(std::size_t at);

  std::string_view text_;
  LineSoFar line_;
};

// Whether a drive letter or `file:` at `at` is not just the end of a longer word.
bool starts_word(std::string_view text, std::size_t at);

// Whether the slash at `at` follows a blank, a quote or a sign, rather than a name or a slash.
bool may_start_posix_path(std::string_view text, std::size_t at);

// White space or a control character. Also true at either end of the text, where the value is 0.
bool is_blank(char32_t c);

// Whether `\n`, `\r` or `\t` is written out at `at`, as a repr leaves it.
bool is_written_blank(std::string_view text, std::size_t at);

// Whether a match may end at `end`, or the name there goes on. `longer_name` is certain; any other
// reason is a doubt. A default Start stands for prose. docs/matching.md has the rules in words.
NearMiss judge_end(std::string_view text, std::size_t end, const Spelling& spelling,
                   const Start& start);

// For a move between Windows and POSIX: the edits that turn the separators from `at` to the path's
// end into those of the other OS.
std::vector<Edit> convert_tail(std::string_view text, std::size_t at, const Spelling& spelling,
                               const Start& start);

}  // namespace paths_align::match
