#include "match/boundary.h"

#include <string>
#include <utility>

#include "match/ascii.h"
#include "match/frame.h"
#include "match/unicode.h"

namespace paths_align::match {
namespace {

constexpr std::u32string_view kNeverInPath = U"\"<>|:\u200B";
constexpr std::u32string_view kEndsUnquotedPath = U" '`),;&，。、；";

bool holds(std::u32string_view set, char32_t c) { return set.find(c) != std::u32string_view::npos; }

// Decides, character by character, where a path ends.
class TailEnd {
 public:
  TailEnd(std::string_view text, const Spelling& spelling, const Start& start)
      : text_(text), spelling_(spelling), start_(start) {}

  bool is_at(std::size_t at, char32_t c) {
    // In Shift-JIS and its like, `|` may be the second byte of a character.
    if (c >= '@' && c < 0x7F && is_low_surrogate(code_point_before(text_, at).value)) return false;
    if (c < ' ' || c == 0x7F || holds(kNeverInPath, c)) return true;
    if (c == start_.quote && c < 0x80) return !is_apostrophe(at);
    if (c == '*' || c == '?') return !is_wildcard(at);
    if (starts_other_part(at)) return true;
    const CharClass kind = c < 0x80 ? CharClass::other : classify(c);
    if (start_.quote >= 0x80) return kind == CharClass::closing_quote;
    if (start_.frame >= Frame::item || is_bracketed(c)) return false;
    if (c == '}' || kind == CharClass::blank || kind == CharClass::opening_quote) return true;
    return (holds(kEndsUnquotedPath, c) || kind == CharClass::closing_quote) &&
           !name_goes_on(at, c);
  }

  // Whether the backslashes from `at` to `end` are an escape, a command of LaTeX or the mark of a
  // continued line. Programs do add `\name` to `D:/a`, so one that a name follows mostly is not.
  bool is_no_separator(std::size_t at, std::size_t end) const {
    if (text_[at] != '\\' || text_[end - 1] == '/') return false;
    const std::size_t word_end = skip_while(text_, end, is_portable);
    const std::string_view word = text_.substr(end, word_end - end);
    const bool goes_on =
        is_separator(byte_at(text_, word_end)) && !is_written_blank(text_, word_end);
    const bool is_blank_alone = is_written_blank(text_, end - 1) && word.size() == 1 && !goes_on;
    if (spelling_.has_backslashes()) return is_blank_alone && follows_extension(at);
    if (end == text_.size()) return start_.frame != Frame::whole || follows_extension(at);
    if (is_blank_alone || is_one_of(text_[end], " \t\r\n&%#')]}")) return true;
    if (goes_on || word.empty() ||
        word.substr(0, word.size() - 1).find('.') != std::string_view::npos)
      return false;
    return follows_extension(at) || (is_written_blank(text_, end - 1) && is_upper(word[1]));
  }

 private:
  bool is_apostrophe(std::size_t at) const {
    return text_[at] == '\'' && is_alnum(text_[at - 1]) && is_letter(byte_at(text_, at + 1));
  }

  // `**\*.ts` and `a?\b`, but not `a.jpg*640*480`, `a?b=c/d` or the `.*\.` of a regular expression.
  bool is_wildcard(std::size_t at) const {
    const char previous = text_[at - 1];
    const char next = byte_at(text_, at + 1);
    if (is_separator(previous)) return text_[at] == '*' || spelling_.form == Spelling::Form::plain;
    if (text_[at] == '*') return !is_digit(next) && (previous != '.' || next != '\\');
    return is_separator(next) || next == '?' || next == '.';
  }

  // The next item of a list, or the next argument of a command.
  bool starts_other_part(std::size_t at) const {
    const char next = byte_at(text_, at + 1);
    if (text_[at] == ',' || text_[at] == ';') return begins_item(text_, at + (next == ' ' ? 2 : 1));
    if (text_[at] != ' ') return false;
    if (is_separator(next) || has_word_at(text_, at, " && ")) return true;
    const char second = byte_at(text_, at + 2);
    if (next != '-' || (!is_alnum(second) && second != '-')) return false;
    // `Best -Live-\01.flac` has no flag in it, and `run -o a\b` has.
    if (second == '-' || follows_extension(at)) return true;
    const Run run = run_to_separator(text_, at + 1, spelling_);
    const bool is_title = begins_like_title(text_, at + 2) && byte_at(text_, at + 3) != ' ';
    if (is_title && spelling_.has_backslashes()) return run == Run::none;
    return run != Run::name || (!is_title && run_has_space(at + 1));
  }

  bool run_has_space(std::size_t at) const {
    return text_[skip_while(text_, at, [](char c) { return c != ' ' && !is_separator(c); })] == ' ';
  }

  // The `)` of `a(1)` and the `,` of `{a,b}` end nothing.
  bool is_bracketed(char32_t c) {
    if (c == '(') ++open_parentheses_;
    if (c == '{' || c == '}') return std::exchange(in_braces_, c == '{');
    if (c == ')' && open_parentheses_ > 0) {
      --open_parentheses_;
      return true;
    }
    return c == ',' && in_braces_;
  }

  // `D:\My Projects\a`, `R&D\a` and `Guns N' Roses\a`. Prose is full of slashes, but a backslash in
  // it is a path's.
  bool name_goes_on(std::size_t at, char32_t c) const {
    const bool is_labelled = start_.frame == Frame::labelled;
    if ((!is_labelled && !spelling_.has_backslashes()) || follows_extension(at)) return false;
    if (c != ' ' && c != ',' && c != '&' && c != U'’' && c != '\'') return false;
    std::size_t word = at + code_point_at(text_, at).size;
    if (c == '\'' && is_labelled && separator_size(text_, word, spelling_) > 0) return true;
    if (c != ' ' && byte_at(text_, word) == ' ') ++word;
    const Run run = run_to_separator(text_, word, spelling_);
    if (is_labelled) return run == Run::name || (run == Run::words && spelling_.has_backslashes());
    if (text_[word - 1] != ' ') return run != Run::none;
    return run == Run::name && !is_lower(text_[word]);
  }

  // A name that ends in `.exe` or `.py` is a file's, and the last of its path.
  bool follows_extension(std::size_t at) const {
    constexpr std::size_t kLongest = 4;
    std::size_t first = at;
    while (at - first < kLongest && is_alnum(byte_at(text_, first - 1))) --first;
    return first < at && is_letter(text_[first]) && byte_at(text_, first - 1) == '.' &&
           !is_separator(byte_at(text_, first - 2));
  }

  std::string_view text_;
  const Spelling& spelling_;
  const Start& start_;
  std::size_t open_parentheses_ = 0;
  bool in_braces_ = false;
};

}  // namespace

std::vector<Edit> convert_tail(std::string_view text, std::size_t at, const Spelling& spelling,
                               const Start& start) {
  std::vector<Edit> edits;
  // A match that no separator follows is the whole path.
  if (separator_size(text, at, spelling) == 0) return edits;
  const std::string_view wanted = spelling.is_windows() ? spelling.slash : spelling.separator;
  TailEnd end(text, spelling, start);
  while (at < text.size()) {
    if (const std::size_t size = separator_size(text, at, spelling); size > 0) {
      if (spelling.escapes == Escapes::all && text[at] != '%') break;
      if (end.is_no_separator(at, at + size)) break;
      if (text.substr(at, size) != wanted) edits.push_back({at, at + size, std::string(wanted)});
      at += size;
      continue;
    }
    if (text[at] == '\\' && (spelling.is_windows() || is_written_blank(text, at))) break;
    const CodePoint c = code_point_at(text, at);
    if (!is_portable(text[at]) && end.is_at(at, c.value)) break;
    at += c.size;
  }
  return edits;
}

}  // namespace paths_align::match
