#include "match/frame.h"

#include "match/ascii.h"
#include "match/path.h"
#include "match/unicode.h"

namespace paths_align::match {
namespace {

// How far these rules look ahead, so that no input makes them slow.
constexpr std::size_t kLookAhead = 96;

// `-I/a`, `--dir=/a`
Label flag_at(std::string_view text, std::size_t dash) {
  if (is_letter(byte_at(text, dash + 1)) && begins_item(text, dash + 2)) {
    return {Frame::labelled, dash + 2};
  }
  const std::size_t sign = skip_while(text, dash, is_portable);
  const bool has_value = is_one_of(byte_at(text, sign), "=:") && begins_item(text, sign + 1);
  return has_value ? Label{Frame::item, sign + 1} : Label{};
}

// `DIR=/a`, `dir = /a`, `DIR:PATH=/a`, `Working folder: /a`
Label key_at(std::string_view text, std::size_t at) {
  for (const std::string_view command : {"export ", "set "}) {
    if (has_word_at(text, at, command)) at += command.size();
  }
  bool has_words = false;
  for (; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '=' || c == ':') {
      const std::size_t value = skip_all(text, at + 1, ' ');
      // `make DIR=/a` and `-v data:/a` are commands.
      if (begins_item(text, value) && (!has_words || (c == ':' && value > at + 1))) {
        return {Frame::labelled, value};
      }
    }
    if (!is_portable(c) && is_ascii(c) && c != ' ' && c != ':') break;
    has_words = has_words || (c == ' ' && !is_one_of(byte_at(text, at + 1), " =:"));
  }
  return {};
}

bool may_be_in_name(char32_t c) {
  if (c >= 0x80) return classify(c) != CharClass::blank && c != U'，' && c != U'。';
  return is_portable(static_cast<char>(c)) || is_one_of(static_cast<char>(c), "&',()[]+!%#@");
}

}  // namespace

Label label_at(std::string_view text, std::size_t begin) {
  text = text.substr(0, begin + kLookAhead);
  std::size_t at = skip_while(text, begin, [](char c) { return c == ' ' || c == '\t'; });
  if (has_word_at(text, at, "- ") || has_word_at(text, at, "* ")) at += 2;
  if (begins_item(text, at)) return {at == begin ? Frame::whole : Frame::labelled, at};
  return byte_at(text, at) == '-' ? flag_at(text, at) : key_at(text, at);
}

bool begins_item(std::string_view text, std::size_t at) {
  if (at >= text.size()) return false;
  if (begins_like_path(text.substr(at))) return true;
  const char second = byte_at(text, at + 1);
  switch (text[at]) {
    case '$':
    case '%':
      return is_letter(second) || is_one_of(second, "{(");
    case '~':
    case '.':
      return is_separator(byte_at(text, second == '.' ? at + 2 : at + 1));
    default:
      return false;
  }
}

bool begins_like_title(std::string_view text, std::size_t at) {
  const char32_t c = code_point_at(text, at).value;
  if (c < 0x80) return is_upper(byte_at(text, at)) || is_digit(byte_at(text, at));
  const CharClass kind = classify(c);
  return kind == CharClass::other || kind == CharClass::unspaced_letter;
}

Run run_to_separator(std::string_view text, std::size_t at, const Spelling& spelling) {
  constexpr std::size_t kSmallWord = 3;  // `of`, `the`, `and`
  const std::size_t first = at;
  const std::size_t limit = at + kLookAhead;
  bool is_title = true;
  for (std::size_t word = at; at < limit;) {
    const CodePoint c = code_point_at(text, at);
    if (may_be_in_name(c.value) && !has_word_at(text, at, "&&")) {
      at += c.size;
      continue;
    }
    if (at == word) return Run::none;
    const bool is_small = word != first && at - word <= kSmallWord;
    if (c.value == ' ') {
      is_title = is_title && (!is_lower(text[word]) || is_small);
      word = ++at;
      continue;
    }
    // `../`, `a,/` and `-I/` start another path.
    const bool ends_name =
        !is_one_of(text[at - 1], ".,([&@") && (text[word] != '-' || at - word > 2);
    if (!ends_name || separator_size(text, at, spelling) == 0 ||
        (text[at] == '\\') != spelling.has_backslashes()) {
      return Run::none;
    }
    return word == first || (is_title && !is_lower(text[word])) ? Run::name : Run::words;
  }
  return Run::none;
}

}  // namespace paths_align::match
