#include "store/text/escapes.h"

#include <algorithm>

#include "match/ascii.h"
#include "match/unicode.h"
#include "support/text.h"

namespace paths_align::store::text {
namespace {

struct Sequence {
  std::string meaning;
  std::size_t size = 0;  // 0 if there is no escape
};

bool is_sign(char c) { return c >= ' ' && c < '\x7F' && !match::is_alnum(c); }

// `\xc3` or `\303`; else -1.
int escaped_byte(std::string_view file, std::size_t at) {
  if (match::byte_at(file, at) != '\\' || at + 4 > file.size()) return -1;
  if (file[at + 1] == 'x') return match::hex_at(file, at + 2, 2);
  const int octal = to_number<int>(file.substr(at + 1, 3), 8).value_or(-1);
  return octal <= 0xFF ? std::max(octal, -1) : -1;
}

Sequence character(int code, std::size_t size) {
  if (code < 0 || code > 0x10FFFF) return {};
  Sequence sequence{{}, size};
  match::append_utf8(sequence.meaning, static_cast<char32_t>(code));
  return sequence;
}

// An escape that gives a character by its number.
Sequence numbered_at(std::string_view file, std::size_t at) {
  if (const int first = escaped_byte(file, at); first >= 0) {
    // C counts in bytes and Python in characters. Bytes that make up UTF-8 are no accident.
    std::string bytes;
    for (int byte = first; byte >= 0x80 && bytes.size() < 4;
         byte = escaped_byte(file, at + 4 * bytes.size())) {
      if (is_utf8(bytes += static_cast<char>(byte))) return {bytes, 4 * bytes.size()};
    }
    return file[at + 1] == 'x' ? character(first, 4) : Sequence{};
  }
  const std::string_view rest = file.substr(at, 12);
  if (rest.starts_with("\\U00")) return character(match::hex_at(rest, 4, 6), 10);
  if (!rest.starts_with("\\u")) return {};
  if (const std::size_t close = rest.find('}'); rest.starts_with("\\u{") && close <= 9)
    return character(close > 3 ? match::hex_at(rest, 3, close - 3) : -1, close + 1);
  const auto high = static_cast<char32_t>(match::hex_at(rest, 2, 4));
  const auto low = static_cast<char32_t>(match::hex_at(rest, 8, 4));
  if (match::is_high_surrogate(high) && match::is_low_surrogate(low) && rest.substr(6, 2) == "\\u")
    return character(static_cast<int>(match::join_surrogates(high, low)), 12);
  return character(static_cast<int>(high), 6);
}

Sequence backslash_at(std::string_view file, std::size_t at, const Escapes& escapes) {
  const char next = match::byte_at(file, at + 1);
  switch (escapes.backslash) {
    case Backslash::none:
      return {};
    case Backslash::marks:
      return next == '\\' || match::is_one_of(next, escapes.marks) ? Sequence{{next}, 2}
                                                                   : Sequence{};
    case Backslash::wide: {
      const Sequence sequence = next == '/' ? Sequence{"/", 2} : numbered_at(file, at);
      return next == '/' || !is_ascii_text(sequence.meaning) ? sequence : Sequence{};
    }
    case Backslash::codes:
      break;
  }
  if (match::is_line_break(next)) return {{}, file.substr(at + 1, 2) == "\r\n" ? 3U : 2U};
  if (is_sign(next)) return {{next}, 2};
  if (next == 's' && escapes.has_blank_code) return {" ", 2};
  constexpr std::string_view kLetters = "abfnrtv";
  if (match::is_one_of(next, kLetters)) return {{"\a\b\f\n\r\t\v"[kLetters.find(next)]}, 2};
  return numbered_at(file, at);
}

void append_wide(std::string& out, std::string_view bytes, char32_t code, Wide wide) {
  if (wide == Wide::bytes) {
    for (const char byte : bytes)
      match::append_hex(out, "\\x", static_cast<unsigned char>(byte), 2);
  } else if (code <= 0xFFFF) {
    match::append_hex(out, "\\u", code, 4);
  } else if (wide == Wide::utf32) {
    match::append_hex(out, "\\U", code, 8);
  } else {
    match::append_hex(out, "\\u", match::high_surrogate_of(code), 4);
    match::append_hex(out, "\\u", match::low_surrogate_of(code), 4);
  }
}

}  // namespace

void add_decoded(Value& value, std::string_view file, std::size_t begin, std::size_t end,
                 const Escapes& escapes, char quote) {
  file = file.substr(0, end);
  for (std::size_t at = begin; at < end;) {
    Sequence sequence;
    if (file[at] == '\\') {
      sequence = backslash_at(file, at, escapes);
    } else if (match::is_one_of(file[at], escapes.doubled) &&
               match::byte_at(file, at + 1) == file[at]) {
      sequence = {{file[at]}, 2};
    } else if (escapes.backslash == Backslash::wide && file.substr(at).starts_with("&amp;")) {
      sequence = {"&", 5};
    }
    if (sequence.size == 0) {
      ++at;
      continue;
    }
    value.add(file, begin, at, quote);
    value.add_escape(at, at + sequence.size, sequence.meaning, quote);
    begin = at += sequence.size;
  }
  value.add(file, begin, end, quote);
}

std::size_t add_backslash_escape(Value& value, std::string_view file, std::size_t at, char quote) {
  const std::size_t size = backslash_at(file, at, {Backslash::codes}).size;
  const std::size_t end = at + std::max<std::size_t>(size, 1);
  add_decoded(value, file, at, end, {Backslash::codes}, quote);
  return end;
}

Value decoded(std::string_view file, std::size_t begin, std::size_t end, const Escapes& escapes) {
  Value value;
  add_decoded(value, file, begin, end, escapes);
  return value;
}

std::string encoded(std::string_view text, const Escapes& escapes, std::string_view stored) {
  std::string marks(escapes.marks);
  if (escapes.backslash != Backslash::none) marks += '\\';
  for (std::size_t at = stored.find('\\'); at < stored.size(); at = stored.find('\\', at + 2)) {
    if (escapes.backslash == Backslash::codes && is_sign(match::byte_at(stored, at + 1)))
      marks += stored[at + 1];
  }
  std::string out;
  match::for_each_character(text, [&](char32_t code, std::string_view bytes) {
    if (code >= 0x80 && escapes.wide != Wide::as_given)
      return append_wide(out, bytes, code, escapes.wide);
    if (match::is_one_of(bytes[0], escapes.doubled)) {
      out += bytes;
    } else if (match::is_one_of(bytes[0], marks)) {
      out += '\\';
    }
    out += bytes;
  });
  return out;
}

std::size_t find_unescaped(std::string_view text, std::size_t at, std::string_view signs) {
  while (at < text.size() && !match::is_one_of(text[at], signs)) at += text[at] == '\\' ? 2 : 1;
  return std::min(at, text.size());
}

}  // namespace paths_align::store::text
