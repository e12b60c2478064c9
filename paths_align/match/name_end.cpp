#include "match/boundary.h"

#include <algorithm>
#include <array>
#include <span>

#include "match/ascii.h"
#include "match/frame.h"
#include "match/unicode.h"

namespace paths_align::match {
namespace {

constexpr std::string_view kSignsAfter = ")]}<>,;:|&?*";
// No word that these rules ask about is longer.
constexpr std::size_t kLongestWord = 64;

bool is_closing_tag(std::string_view text, std::size_t begin, std::size_t end) {
  if (byte_at(text, begin - 1) != '<' || text[begin] != '/') return false;
  if (text.substr(begin, end - begin).rfind('/') != 0) return false;
  if (byte_at(text, end) == ':') end = skip_while(text, end + 1, is_portable);
  return byte_at(text, end) == '>';
}

bool is_copy_suffix(std::string_view text, std::size_t at) {
  if (has_word_at(text, at, " (")) {
    const std::size_t close = skip_while(text, at + 2, is_digit);
    return close > at + 2 && byte_at(text, close) == ')';
  }
  if (has_word_at(text, at, " - 副本")) return true;
  if (has_word_at(text, at, " - ")) at += 2;
  return has_word_at(text, at, " copy") && !is_letter(byte_at(text, at + 5));
}

// Blanks and the non-ASCII punctuation that cannot be the next character of a name.
bool is_closing(char32_t c) {
  if (c < 0x80) return is_blank(c);
  if (c == U'「' || c == U'『') return false;
  const CharClass kind = classify(c);
  return kind == CharClass::blank || kind == CharClass::punctuation ||
         kind == CharClass::opening_quote || kind == CharClass::closing_quote;
}

bool ends_sentence(std::string_view text, std::size_t at) {
  at = skip_while(text, at, [](char c) { return c == '.' || c == '!'; });
  const char next = byte_at(text, at);
  return is_closing(code_point_at(text, at).value) || is_quote(next) ||
         is_one_of(next, ")]}<>,;") || is_written_blank(text, at) ||
         (next == '\\' && is_quote(byte_at(text, at + 1)));
}

// `target=` in `source=/a,target=/b`
bool is_assignment(std::string_view text, std::size_t at) {
  return byte_at(text, skip_while(text.substr(0, at + kLongestWord), at, is_portable)) == '=';
}

// Whether a word starts at `at` that is neither another path nor a setting.
bool is_plain_word(std::string_view text, std::size_t at) {
  return (is_lower(byte_at(text, at)) || begins_like_title(text, at)) && !begins_item(text, at) &&
         !is_assignment(text, at);
}

// Whether a name goes on past a space or a sign at which it could end. The surer it is that the
// path fills its frame, the less evidence that takes.
class Continuation {
 public:
  Continuation(std::string_view text, const Spelling& spelling, const Start& start)
      : text_(text), spelling_(spelling), frame_(start.frame), quote_(start.quote) {}

  bool after_space(std::size_t space) const {
    if (frame_ == Frame::whole) return true;
    const std::size_t at = space + 1;
    if (is_one_of(byte_at(text_, at), "([")) {  // `Program Files (x86)\`
      const std::size_t close = text_.substr(0, at + kLongestWord).find_first_of(")]\n", at);
      return frame_ == Frame::item || (close != std::string_view::npos &&
                                       run_to_separator(text_, close, spelling_) == Run::name);
    }
    // A work account's folder is `OneDrive - Company`, beside the personal one.
    if (has_word_at(text_, space - 8, "onedrive - ")) return true;
    if (has_word_at(text_, at, "- ")) return is_name(at + 2) || fills_frame(at + 2);
    if (has_word_at(text_, at, "– ")) return is_name(at + 4) || fills_frame(at + 4);
    if (has_word_at(text_, at, "& ") || has_word_at(text_, at, "+ ")) return fills_frame(at + 2);
    return fills_frame(at);
  }

  bool after_sign(std::size_t sign) const {
    const CodePoint c = code_point_at(text_, sign);
    const std::size_t at = sign + c.size;
    switch (c.value) {
      case U'\'':
      case U'’':
        return after_apostrophe(at);
      case U'&':
        return after_ampersand(at);
      case U':':
      case U'|':  // hardly ever in a name, though the Finder stores `AC/DC` as `AC:DC`
        return frame_ >= Frame::item && is_upper(byte_at(text_, at)) && is_name(at);
      case U')':
      case U']':
      case U'}':
        return frame_ >= Frame::item && is_plain_word(text_, at);
      case U';':
        return frame_ >= Frame::item && is_plain_word(text_, past_space(at));
      case U',':
        if (frame_ == Frame::labelled && is_plain_word(text_, at)) return true;
        return fills_frame(past_space(at)) || is_title_after_space(at);
      case U'.':
      case U'!':  // `Dr. Dre`
        return (frame_ >= Frame::item && byte_at(text_, at) == ' ' &&
                is_plain_word(text_, at + 1)) ||
               is_title_after_space(at);
      default:
        return frame_ >= Frame::item && c.value >= 0x80 && c.value != U'。' && c.value != U'：' &&
               classify(c.value) == CharClass::punctuation && is_plain_word(text_, past_space(at));
    }
  }

 private:
  // `Kim's Wedding`, `O'Neil`, `Kids' Photos`
  bool after_apostrophe(std::size_t at) const {
    if (!is_letter(byte_at(text_, at))) {
      return frame_ >= Frame::item && quote_ != '\'' && quote_ != U'‘' &&
             (is_separator(byte_at(text_, at)) ||
              (byte_at(text_, at) == ' ' && begins_like_title(text_, at + 1)));
    }
    const bool is_possessive = text_[at] == 's' && !is_alnum(byte_at(text_, at + 1));
    if (frame_ != Frame::prose || !is_possessive || is_name(at)) return true;
    return byte_at(text_, at + 1) == ' ' && (begins_like_title(text_, at + 2) || is_name(at + 2));
  }

  // `R&D`, but not `cd /a&&ls`, `?dir=/a&x=1` or `/a&quot;`
  bool after_ampersand(std::size_t at) const {
    if (spelling_.escapes == Escapes::all) return false;
    if (has_word_at(text_, at, "amp;")) return is_plain_word(text_, at + 4);
    for (const std::string_view entity : {"quot;", "apos;", "lt;", "gt;", "nbsp;"}) {
      if (has_word_at(text_, at, entity)) return false;
    }
    return is_plain_word(text_, frame_ >= Frame::item ? past_space(at) : at);
  }

  // Whether the word at `at` is still the path's, given what stands before the path.
  bool fills_frame(std::size_t at) const {
    if (frame_ == Frame::prose || !is_plain_word(text_, at)) return false;
    if (is_digit(text_[at]) && byte_at(text_, at + 1) == '>') return false;  // `2>&1`
    return frame_ >= Frame::item || begins_like_title(text_, at) || is_name(at);
  }

  // `Earth, Wind & Fire/`
  bool is_title_after_space(std::size_t at) const {
    return byte_at(text_, at) == ' ' && is_upper(byte_at(text_, at + 1)) && is_name(at + 1);
  }

  bool is_name(std::size_t at) const { return run_to_separator(text_, at, spelling_) == Run::name; }
  std::size_t past_space(std::size_t at) const { return byte_at(text_, at) == ' ' ? at + 1 : at; }

  std::string_view text_;
  const Spelling& spelling_;
  Frame frame_;
  char32_t quote_;
};

// `/Kim\ Lee` and `/Kim\'s`, but not the `\'` that closes a quotation.
bool is_escaped_part_of_name(std::string_view text, std::size_t at) {
  at = skip_all(text, at, '\\');
  return is_one_of(byte_at(text, at), " &([,") ||
         (byte_at(text, at) == '\'' && is_letter(byte_at(text, at + 1)));
}

// Whether one of `words` stands shortly before the path, on its line.
bool comes_after(std::string_view text, std::size_t start,
                 std::span<const std::string_view> words) {
  std::string_view before = text.substr(0, start).substr(start - std::min(start, kLongestWord));
  before.remove_prefix(before.rfind('\n') + 1);
  return std::ranges::any_of(
      words, [&](std::string_view word) { return before.find(word) != std::string_view::npos; });
}

// pip's `/a[dev,docs]`. A folder may be named `a[old]`, so the line or the word must point to pip.
bool begins_extras(std::string_view text, std::size_t open, const Spelling& spelling) {
  constexpr auto kInstallers =
      std::to_array<std::string_view>({"-e ", "--editable", "install ", " add ", " @ ", "--with "});
  constexpr auto kExtras = std::to_array<std::string_view>(
      {"dev", "test", "doc", "all", "full", "lint", "extra", "cpu", "gpu", "cuda"});
  const std::size_t close = skip_while(text.substr(0, open + kLongestWord), open + 1, [](char c) {
    return is_portable(c) || c == ',' || c == ' ';
  });
  const char next = byte_at(text, close + 1);
  if (!is_lower(byte_at(text, open + 1)) || byte_at(text, close) != ']' || is_portable(next) ||
      is_separator(next)) {
    return false;
  }
  return comes_after(text, spelling.start, kInstallers) ||
         std::ranges::any_of(kExtras, [&](auto word) { return has_word_at(text, open + 1, word); });
}

// `git+file:///a@main` and `/a@4f2a9c1`. But `a@2`, `a@tmp` and `a@v1.0` are folders of Jenkins and
// Go.
bool begins_revision(std::string_view text, std::size_t sign, const Spelling& spelling) {
  constexpr std::size_t kShortestHash = 7;
  if (spelling.form == Spelling::Form::file_uri && byte_at(text, spelling.start - 1) == '+')
    return true;
  const std::size_t end =
      skip_while(text.substr(0, sign + kLongestWord + 1), sign + 1, is_portable);
  const std::string_view word = text.substr(sign + 1, end - sign - 1);
  const bool is_hash = word.size() >= kShortestHash && !std::ranges::all_of(word, is_digit) &&
                       word.find_first_not_of("0123456789abcdef") == std::string_view::npos;
  return (is_hash || word == "HEAD") && !is_separator(byte_at(text, end));
}

// A compiler's `-ffile-prefix-map=/a=.`. But `/data/year=2026` is one folder.
bool begins_mapping(std::string_view text, std::size_t sign, const Spelling& spelling) {
  constexpr auto kFlags = std::to_array<std::string_view>({"prefix-map", "path-prefix", "pathmap"});
  return begins_item(text, sign + 1) || comes_after(text, spelling.start, kFlags);
}

}  // namespace

NearMiss judge_end(std::string_view text, std::size_t end, const Spelling& spelling,
                   const Start& start) {
  const char next = byte_at(text, end);
  if (next == '/' || end >= text.size()) return NearMiss::none;
  if (next == '\\') {
    return !spelling.is_windows() && is_escaped_part_of_name(text, end) ? NearMiss::longer_name
                                                                        : NearMiss::none;
  }
  const Continuation continuation(text, spelling, start);
  if (next == ' ') {
    if (is_copy_suffix(text, end)) return NearMiss::copy_suffix;
    return continuation.after_space(end) ? NearMiss::space : NearMiss::none;
  }
  if (is_closing_tag(text, spelling.begin, end)) return NearMiss::closing_tag;
  if (uses_percent(spelling.escapes) && (next == '#' || separator_size(text, end, spelling) > 0)) {
    return NearMiss::none;
  }
  if ((next == '[' && begins_extras(text, end, spelling)) ||
      (next == '@' && begins_revision(text, end, spelling)) ||
      (next == '=' && begins_mapping(text, end, spelling))) {
    return NearMiss::none;
  }
  const bool may_end = is_closing(code_point_at(text, end).value) || is_quote(next) ||
                       is_one_of(next, kSignsAfter) ||
                       ((next == '.' || next == '!') && ends_sentence(text, end));
  if (!may_end) return NearMiss::longer_name;
  return continuation.after_sign(end) ? NearMiss::punctuation : NearMiss::none;
}

}  // namespace paths_align::match
