#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>

// Character tests that, unlike <cctype>, ignore the locale and take any byte.
namespace paths_align::match {

constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_letter(char c) { return is_upper(c) || is_lower(c); }
constexpr bool is_alnum(char c) { return is_letter(c) || is_digit(c); }
constexpr bool is_in_variable_name(char c) { return is_alnum(c) || c == '_'; }
constexpr bool is_separator(char c) { return c == '/' || c == '\\'; }
constexpr bool is_line_break(char c) { return c == '\n' || c == '\r'; }
constexpr bool is_quote(char c) { return c == '"' || c == '\'' || c == '`'; }
// POSIX's portable file name characters.
constexpr bool is_portable(char c) { return is_alnum(c) || c == '.' || c == '_' || c == '-'; }
constexpr char to_lower(char c) { return is_upper(c) ? static_cast<char>(c + 32) : c; }
constexpr char to_upper(char c) { return is_lower(c) ? static_cast<char>(c - 32) : c; }

// `letter` in the case of `model`.
constexpr char in_case_of(char model, char letter) {
  return is_upper(model) ? to_upper(letter) : to_lower(letter);
}

inline std::string lowered(std::string_view text) {
  std::string out(text);
  for (char& c : out) c = to_lower(c);
  return out;
}

constexpr bool is_one_of(char c, std::string_view set) {
  return std::find(set.begin(), set.end(), c) != set.end();
}

// NUL outside the text, which includes a position that wrapped below zero.
constexpr char byte_at(std::string_view text, std::size_t at) {
  return at < text.size() ? text[at] : '\0';
}

// Whether `lower` stands at `at`, in any case.
constexpr bool has_word_at(std::string_view text, std::size_t at, std::string_view lower) {
  if (at > text.size() || text.size() - at < lower.size()) return false;
  for (const char c : lower) {
    if (to_lower(text[at++]) != c) return false;
  }
  return true;
}

// For each byte its value as a hexadecimal digit, or -1.
inline constexpr std::array<signed char, 256> kHexValues = [] {
  std::array<signed char, 256> values{};
  values.fill(-1);
  for (signed char value = 0; value < 16; ++value) {
    const char digit = "0123456789abcdef"[value];
    values.at(digit) = values.at(to_upper(digit)) = value;
  }
  return values;
}();

// The value of `digits` hexadecimal digits, or -1.
constexpr int hex_at(std::string_view text, std::size_t at, std::size_t digits) {
  if (at > text.size() || text.size() - at < digits) return -1;
  int value = 0;
  // One -1 makes the whole negative, so no digit needs a branch.
  for (std::size_t i = 0; i < digits; ++i) {
    value = value * 16 | kHexValues[static_cast<unsigned char>(text[at + i])];
  }
  return std::max(value, -1);
}

enum class HexCase : bool { lower, upper };

// Appends `mark`, and then the lowest hexadecimal digits of `value`.
inline void append_hex(std::string& out, std::string_view mark, char32_t value, int digits,
                       HexCase letters = HexCase::lower) {
  out += mark;
  while (digits-- > 0) {
    const char digit = "0123456789abcdef"[(value >> (4 * digits)) & 15];
    out += letters == HexCase::upper ? to_upper(digit) : digit;
  }
}

// Where the bytes that pass `test` end.
template <typename Test>
constexpr std::size_t skip_while(std::string_view text, std::size_t at, Test test) {
  while (at < text.size() && test(text[at])) ++at;
  return at;
}

constexpr std::size_t skip_all(std::string_view text, std::size_t at, char byte) {
  return skip_while(text, at, [byte](char c) { return c == byte; });
}

}  // namespace paths_align::match
