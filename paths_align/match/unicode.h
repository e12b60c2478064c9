#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace paths_align::match {

struct CodePoint {
  char32_t value = 0;
  std::size_t size = 0;  // in bytes; 0 outside the text
};

// Reads UTF-8 in which lone surrogates are allowed. Any other invalid byte reads as U+DC00 plus
// the byte, which is how Python stores a file name that is not UTF-8.
CodePoint code_point_at(std::string_view text, std::size_t at);
CodePoint code_point_before(std::string_view text, std::size_t at);
// Calls `visit(value, bytes)` for each character.
template <typename Visit>
void for_each_character(std::string_view text, Visit visit) {
  for (CodePoint c; (c = code_point_at(text, 0)).size > 0; text.remove_prefix(c.size))
    visit(c.value, text.substr(0, c.size));
}
void append_utf8(std::string& out, char32_t value);
// With U+FFFD for whatever is not strict UTF-8.
std::string as_strict_utf8(std::string_view text);

constexpr bool is_surrogate(char32_t c) { return c >= 0xD800 && c <= 0xDFFF; }
constexpr bool is_high_surrogate(char32_t c) { return c >= 0xD800 && c <= 0xDBFF; }
constexpr bool is_low_surrogate(char32_t c) { return c >= 0xDC00 && c <= 0xDFFF; }
constexpr char32_t join_surrogates(char32_t high, char32_t low) {
  return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
}
constexpr char32_t high_surrogate_of(char32_t c) { return 0xD800 + ((c - 0x10000) >> 10); }
constexpr char32_t low_surrogate_of(char32_t c) { return 0xDC00 + (c & 0x3FF); }

// Appends the decomposition of `value` and keeps accents in canonical order.
void append_decomposed(std::u32string& out, char32_t value);
// One character to one, as in Windows: `ß` is not `ss`, and `ı` is not `i`.
char32_t fold_case(char32_t value);
// Equal for two names that differ only in normal form or, if asked, in case.
std::u32string comparison_key(std::string_view text, bool any_case);
// Whether it is an accent that normalisation may reorder.
bool is_combining(char32_t value);

// It shows as nothing, and some programs put it between the paths of a list.
constexpr char32_t kZeroWidthSpace = 0x200B;

enum class CharClass : unsigned char {
  blank,  // white space or a control character
  opening_quote,
  closing_quote,
  opening_bracket,
  dash,
  punctuation,  // of any other kind
  symbol,
  unspaced_letter,  // Chinese or Japanese
  mark,
  other,
};

CharClass classify(char32_t value);

}  // namespace paths_align::match
