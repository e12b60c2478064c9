#include "store/text/like_for_like.h"

#include <algorithm>
#include <string>
#include <vector>

#include "match/ascii.h"
#include "match/escapes.h"
#include "match/unicode.h"
#include "store/input.h"
#include "store/text/value.h"
#include "store/text/variables.h"

namespace paths_align::store::text {
namespace {

using match::byte_at;
using match::Finding;
using match::is_one_of;

constexpr std::size_t kNone = std::string_view::npos;
// How far a line is read on each side of a path, so that no input makes these rules slow.
constexpr std::size_t kSurroundings = 1024;
// What readers of quotations and settings often take for their own.
constexpr std::string_view kOftenSpecial = "\"'`\\$%#;,";

std::string_view stored_text(std::string_view text, const Finding& finding) {
  return text.substr(0, finding.head.end).substr(finding.path_begin());
}

// The colon of `D:` or `file:///D:`, or npos.
std::size_t drive_colon(std::string_view path) {
  const std::size_t letter = path.find_first_not_of("/\\?");
  return match::is_letter(byte_at(path, letter)) && byte_at(path, letter + 1) == ':' ? letter + 1
                                                                                     : kNone;
}

// The characters of the new path that are not plain.
std::string foreign_characters(std::string_view text, const Finding& finding) {
  const std::string_view path = finding.head.text;
  std::string foreign;
  for (std::size_t at = 0; at < path.size(); ++at) {
    if (match::is_portable(path[at]) || path[at] == '/' || at == drive_colon(path)) continue;
    const std::string_view character = path.substr(at, match::code_point_at(path, at).size);
    const std::string_view held =
        path[at] == '\\' ? stored_text(text, finding) : finding.stored_names(text);
    // After `/My\ Shop`, the match has shown how its reader wants such a sign.
    const bool is_escaped = finding.is_escaped && match::shell_escape_at(path, at - 1) > 0;
    if (!is_escaped && held.find(character) == kNone) foreign += character;
    at += character.size() - 1;
  }
  return foreign;
}

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(match::skip_while(text, 0, is_blank));
  return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

// A line, cut up around one of its paths: `before` `quote` `lead` PATH `rest` `quote`.
struct Surroundings {
  Surroundings(std::string_view text, const Finding& finding) {
    const std::size_t begin = finding.path_begin();
    before = text.substr(0, begin).substr(begin - std::min(begin, kSurroundings));
    if (const std::size_t end = before.find_last_of("\r\n"); end != kNone) {
      is_continued = without_blanks(before.substr(0, end)).ends_with('\\');
      before.remove_prefix(end + 1);
    }
    lead = before.substr(before.find_last_of(" \t\"'`") + 1);
    before.remove_suffix(lead.size());
    rest = text.substr(finding.head.end, kSurroundings);
    rest = rest.substr(0, rest.find_first_of("\r\n"));
    const char mark = before.empty() ? '\0' : before.back();
    // In `"a",/old,"b"` the mark is one that closes.
    if (is_one_of(mark, "\"'") && rest.find(mark) != kNone &&
        !is_one_of(byte_at(lead, 0), ",;:=")) {
      quote = mark;
      before.remove_suffix(1);
      rest = rest.substr(0, rest.find(mark));
    }
  }

  bool is_uri() const { return lead.find("file:") != kNone || lead.find("://") != kNone; }

  std::string_view before;
  std::string_view lead;  // the rest of the path's word, such as `--dir=` or `/bin:`
  std::string_view rest;
  char quote = '\0';
  bool is_continued = false;
};

bool has_flag_or_operator(std::string_view words) {
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (at > 0 && !is_blank(words[at - 1])) continue;
    const char next = byte_at(words, at + 1);
    if (words[at] == '-' && (match::is_letter(next) || next == '-')) return true;
    if (at > 0 && (words[at] == '>' || words[at] == '|')) return true;
  }
  return words.find("&&") != kNone || words.find("$(") != kNone;
}

// Whether what follows a match is only the rest of its path. Text cannot tell `run all` from
// `my file`, so a blank counts as part of a name only in a title: `/Simon & Garfunkel/01 A.mp3`.
bool is_rest_of_path(std::string_view rest) {
  rest = rest.substr(0, rest.find_last_not_of(" \t") + 1);
  if (holds_any(rest, "|<>`\t") || has_flag_or_operator(rest)) return false;
  const std::size_t blank = rest.find(' ');
  if (blank == kNone) return true;
  const std::size_t separator = rest.find_last_of("/\\", blank);
  if (separator == kNone || rest.find(" /") != kNone) return false;
  const std::string_view word = rest.substr(separator + 1, blank - separator - 1);
  const bool has_extension = match::is_letter(byte_at(word, std::min(word.rfind('.'), blank) + 1));
  return !word.empty() && !match::is_lower(word.front()) && !has_extension;
}

bool is_whole_value(const Surroundings& around) {
  return !holds_any(around.lead, "|&<>") && around.lead.find("$(") == kNone &&
         is_rest_of_path(around.rest);
}

bool reads_like_command(const Surroundings& around) {
  const std::string_view before = without_blanks(around.before);
  if (before.empty()) {
    // `/old/a.jpg 7` is a record, whose reader splits it at blanks too.
    const std::size_t blank = around.rest.find(' ');
    const char next = blank == kNone ? '\0' : byte_at(around.rest, blank + 1);
    if (holds_any(around.rest.substr(0, blank), ".") && (match::is_digit(next) || next == '/'))
      return true;
  }
  if (around.quote != '\0') return false;
  return around.is_continued || has_flag_or_operator(before) || has_flag_or_operator(around.rest) ||
         around.lead.starts_with('-') ||
         fits_any(before.substr(0, before.find(' ')), kCommonPrograms);
}

bool names_command(std::string_view key) {
  if (key == "-c") return true;
  if (holds_any(key, "/\\")) return false;
  // `ExecStart`, `pre_run` and `build-cmd` are several words.
  std::vector<std::string_view> words;
  for (std::size_t at = 0; at < key.size(); ++at) {
    if (!match::is_letter(key[at])) continue;
    const std::size_t end =
        match::skip_while(key, match::skip_while(key, at, match::is_upper), match::is_lower);
    words.push_back(key.substr(at, end - at));
    at = end - 1;
  }
  if (words.empty() || fits_any(words.back(), "dir directory folder path file root home prefix"))
    return false;
  return fits_any(words.back(),
                  "run runner script shell sh system popen eval entry entrypoint hook editor pager "
                  "execute process passthru *command *cmd *flags *opts options args arguments "
                  "parameters links") ||
         std::ranges::any_of(
             words, [](std::string_view word) { return fits_any(word, "cmd* command* exec"); });
}

bool is_labelled_command(std::string_view before) {
  return names_command(label_before(before, before.size()));
}

bool fits_quotation(std::string_view text, Finding& finding, const Surroundings& around) {
  prefer_slashes(text, finding);
  std::string foreign = foreign_characters(text, finding);
  if (finding.is_escaped && around.is_uri() && !holds_any(around.rest, "%"))
    std::erase(foreign, '%');
  return foreign.empty() || (around.quote != '\0' && !holds_any(foreign, kOftenSpecial) &&
                             is_whole_value(around) && !is_labelled_command(around.before));
}

// `dir=`, `log file = ` and `- Working folder: `, but not `make DIR=`.
bool is_setting(const Surroundings& around) {
  std::string_view key = without_blanks(around.before);
  if (key == "-" || key.starts_with("- ")) key = without_blanks(key.substr(1));
  if (key.empty()) {
    key = around.lead.substr(0, around.lead.find_first_of("=:"));
    if (key.size() == around.lead.size()) return false;
  } else if (is_one_of(key.back(), "=:")) {
    key.remove_suffix(1);
  } else {
    return false;
  }
  return !holds_any(key, "=(\"'") && !has_flag_or_operator(key) && !names_command(key);
}

bool fits_unknown_line(std::string_view line, Finding& finding, Surroundings around) {
  if (around.quote != '\0' || around.is_continued) return fits_quotation(line, finding, around);
  const bool is_alone = without_blanks(around.before).empty() &&
                        (around.lead.empty() || around.lead == "file:" || around.lead == "file://");
  if (is_alone && is_whole_value(around) && !holds_any(around.rest, ",;")) return true;
  prefer_slashes(line, finding);
  const std::string foreign = foreign_characters(line, finding);
  around.rest = around.rest.substr(0, std::min(around.rest.find(" #"), around.rest.find(" ;")));
  return foreign.empty() ||
         ((is_alone || is_setting(around)) && is_whole_value(around) &&
          !holds_any(foreign, kOftenSpecial) && finding.head.text.find(": ") == kNone);
}

// `# note`, but not `#SBATCH`.
bool is_comment(std::string_view start) {
  return fits_any(start.substr(0, start.find_first_of(" \t")), "# ## // /// ; ;; --");
}

// `2026-01-31 …` and `[INFO] …`
bool is_logged(std::string_view line) {
  if (fits_any(line, "[INFO]* [DEBUG]* [WARN]* [WARNING]* [ERROR]*")) return true;
  if (line.starts_with('[')) line.remove_prefix(1);
  return match::skip_while(line, 0, match::is_digit) == 4 && byte_at(line, 4) == '-' &&
         byte_at(line, 7) == '-' && is_one_of(byte_at(line, 10), " T");
}

// `C:\users` stops Java's compiler even in a comment, and `C:\Users` Python's in any string.
void avoid_broken_escapes(std::string& path, std::string_view letters) {
  for (std::size_t at = 1; drive_colon(path) != kNone && at + 1 < path.size(); ++at) {
    if (path[at] == '\\' && path[at - 1] != '\\' && is_one_of(path[at + 1], letters))
      std::ranges::replace(path, '\\', '/');
  }
}

}  // namespace

bool is_plain(std::string_view text, const Finding& finding) {
  return foreign_characters(text, finding).empty();
}

bool is_portable_path(std::string_view path) {
  return std::ranges::all_of(path, [](char c) { return match::is_portable(c) || c == '/'; });
}

void prefer_slashes(std::string_view text, Finding& finding) {
  std::string& path = finding.head.text;
  const bool is_windows = path.starts_with("\\\\") || drive_colon(path) != kNone;
  if (!is_windows || !holds_any(path, "\\") || holds_any(stored_text(text, finding), "\\")) return;
  std::ranges::replace(path, '\\', '/');
  std::erase_if(finding.tail, [](const match::Edit& edit) { return edit.text == "\\"; });
}

bool fit_into_line(std::string_view line, Finding& finding, Trust trust, bool is_continued) {
  if (trust == Trust::history) return true;
  if (trust == Trust::code || trust == Trust::comment)
    avoid_broken_escapes(finding.head.text, trust == Trust::code ? "uUxN" : "u");
  if (is_plain(line, finding)) return true;
  Surroundings around(line, finding);
  around.is_continued = around.is_continued || is_continued;
  if (trust == Trust::unknown) {
    const std::string_view start = without_blanks(line.substr(0, kSurroundings));
    if (!is_comment(start)) return is_logged(start) || fits_unknown_line(line, finding, around);
    trust = Trust::comment;
  }
  if (trust == Trust::comment && around.quote == '\0') return true;
  if (trust == Trust::prose && (finding.is_escaped || !reads_like_command(around))) return true;
  if (trust == Trust::none) around.quote = '\0';
  // It may be a line of a long string, so it can hold no more than a quotation.
  if (trust == Trust::code && !is_continued && around.quote == '\0' && around.lead.empty() &&
      without_blanks(around.before).empty()) {
    around.quote = '\n';
  }
  return fits_quotation(line, finding, around);
}

bool fit_into_string(std::string_view text, Finding& finding, Use use) {
  if (is_plain(text, finding)) return true;
  const Surroundings around(text, finding);
  if (use == Use::prose && !reads_like_command(around)) return true;
  const bool is_alone = around.quote == '\0' && without_blanks(around.before).empty() &&
                        !around.is_continued && is_whole_value(around);
  if (is_alone && use != Use::command && (use != Use::value || !around.lead.starts_with('-')))
    return true;
  return fits_quotation(text, finding, around);
}

Use use_of(std::string_view key, std::string_view parent, bool is_item, Use otherwise) {
  constexpr Names kSetsOfCommands = "*scripts commands cmds tasks hooks alias aliases";
  if (is_item) {
    if (fits_any(key, kSetsOfCommands) || fits_any(key, "*script run")) return Use::command;
    return otherwise == Use::value ? Use::argument : otherwise;
  }
  const bool is_in_set = fits_any(parent, kSetsOfCommands) && !fits_any(key, "*dir *path cwd");
  return is_in_set || names_command(key) ? Use::command : otherwise;
}

bool is_under_command(std::string_view earlier, std::string_view line) {
  const std::size_t indent = match::skip_while(line, 0, is_blank);
  earlier.remove_prefix(earlier.size() - std::min(earlier.size(), 4 * kSurroundings));
  while (indent > 0 && !earlier.empty()) {
    earlier.remove_suffix(1);
    const std::string_view above = earlier.substr(earlier.rfind('\n') + 1);
    earlier.remove_suffix(above.size());
    const std::string_view words = without_blanks(above);
    if (!words.empty() && !is_comment(words) && match::skip_while(above, 0, is_blank) < indent)
      return holds_any(words, "=:") && names_command(words.substr(0, words.find_first_of("=:")));
  }
  return false;
}

std::string_view label_before(std::string_view text, std::size_t at) {
  constexpr std::size_t kLongest = 96;
  text = text.substr(0, at).substr(at - std::min(at, kLongest));
  text = text.substr(0, text.find_last_not_of(" \t(=:") + 1);
  std::size_t begin = text.size();
  while (begin > 0 && match::is_portable(text[begin - 1]) && text[begin - 1] != '.') --begin;
  return text.substr(begin);
}

}  // namespace paths_align::store::text
