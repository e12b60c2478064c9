#include "match/unicode.h"

#include <utf8proc.h>

#include <array>
#include <boost/nowide/utf/utf.hpp>
#include <iterator>
#include <utility>

#include "match/ascii.h"

namespace paths_align::match {
namespace {

// Unicode's stream-safe limit. It keeps the sorting of accents linear.
constexpr std::size_t kMaxAccents = 30;

bool is_continuation(char c) { return (static_cast<unsigned char>(c) & 0xC0) == 0x80; }

const utf8proc_property_t& property_of(char32_t value) {
  return *utf8proc_get_property(static_cast<utf8proc_int32_t>(value));
}

// utf8proc knows no scripts, but the wide letters are Chinese, Japanese or Korean, and Korean has
// grapheme classes of its own.
bool is_unspaced(const utf8proc_property_t& letter) {
  return (letter.charwidth == 2 || letter.decomp_type == UTF8PROC_DECOMP_TYPE_NARROW) &&
         (letter.boundclass < UTF8PROC_BOUNDCLASS_L || letter.boundclass > UTF8PROC_BOUNDCLASS_LVT);
}

void append_in_order(std::u32string& out, char32_t value) {
  out += value;
  const auto rank = property_of(value).combining_class;
  if (rank == 0) return;
  for (std::size_t at = out.size() - 1; at > 0 && out.size() - at <= kMaxAccents; --at) {
    if (property_of(out[at - 1]).combining_class <= rank) break;
    std::swap(out[at - 1], out[at]);
  }
}

}  // namespace

CodePoint code_point_at(std::string_view text, std::size_t at) {
  if (at >= text.size()) return {};
  const char32_t lead = static_cast<unsigned char>(text[at]);
  if (lead < 0x80) return {lead, 1};
  const CodePoint invalid{0xDC00 + lead, 1};
  if (lead < 0xC2 || lead > 0xF4) return invalid;
  const std::size_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  char32_t value = lead & (0x7FU >> size);
  for (std::size_t i = 1; i < size; ++i) {
    if (!is_continuation(byte_at(text, at + i))) return invalid;
    value = (value << 6) | (static_cast<unsigned char>(text[at + i]) & 0x3FU);
  }
  const bool overlong = (size == 3 && value < 0x800) || (size == 4 && value < 0x10000);
  return overlong || value > 0x10FFFF ? invalid : CodePoint{value, size};
}

CodePoint code_point_before(std::string_view text, std::size_t at) {
  if (at == 0) return {};
  std::size_t size = 1;
  while (size < 4 && size < at && is_continuation(text[at - size])) ++size;
  const CodePoint whole = code_point_at(text, at - size);
  return whole.size == size ? whole : code_point_at(text.substr(0, at), at - 1);
}

void append_utf8(std::string& out, char32_t value) {
  boost::nowide::utf::utf_traits<char>::encode(value, std::back_inserter(out));
}

std::string as_strict_utf8(std::string_view text) {
  std::string out;
  for_each_character(text,
                     [&](char32_t c, auto) { append_utf8(out, is_surrogate(c) ? U'\uFFFD' : c); });
  return out;
}

void append_decomposed(std::u32string& out, char32_t value) {
  std::array<utf8proc_int32_t, 8> parts{};
  int unused = 0;
  const utf8proc_ssize_t count =
      value < 0x80 ? 0
                   : utf8proc_decompose_char(static_cast<utf8proc_int32_t>(value), parts.data(),
                                             parts.size(), UTF8PROC_DECOMPOSE, &unused);
  // The Kelvin sign decomposes to a plain `K`. It is kept apart, because the filter looks for an
  // ASCII letter only in its ASCII spelling.
  if (count <= 0 || (count == 1 && parts[0] < 0x80)) {
    out += value;
    return;
  }
  for (std::size_t i = 0; i < static_cast<std::size_t>(count); ++i) {
    append_in_order(out, static_cast<char32_t>(parts.at(i)));
  }
}

char32_t fold_case(char32_t value) {
  if (value < 0x80) return static_cast<unsigned char>(to_lower(static_cast<char>(value)));
  const auto folded = utf8proc_tolower(utf8proc_toupper(static_cast<utf8proc_int32_t>(value)));
  return folded < 0x80 ? value : static_cast<char32_t>(folded);
}

std::u32string comparison_key(std::string_view text, bool any_case) {
  std::u32string key;
  key.reserve(text.size());
  for_each_character(text, [&](char32_t c, auto) { append_decomposed(key, c); });
  if (any_case) {
    for (char32_t& c : key) c = fold_case(c);
  }
  return key;
}

bool is_combining(char32_t value) {
  return value >= 0x80 && property_of(value).combining_class != 0;
}

CharClass classify(char32_t value) {
  if (value == kZeroWidthSpace || value == U'\uFEFF') return CharClass::blank;
  // Japanese quotation marks, which Unicode files under brackets.
  if (value == U'「' || value == U'『') return CharClass::opening_quote;
  if (value == U'」' || value == U'』') return CharClass::closing_quote;
  const utf8proc_property_t& property = property_of(value);
  switch (property.category) {
    case UTF8PROC_CATEGORY_CC:
    case UTF8PROC_CATEGORY_ZS:
    case UTF8PROC_CATEGORY_ZL:
    case UTF8PROC_CATEGORY_ZP:
      return CharClass::blank;
    case UTF8PROC_CATEGORY_PI:
      return CharClass::opening_quote;
    case UTF8PROC_CATEGORY_PF:
      return CharClass::closing_quote;
    case UTF8PROC_CATEGORY_PS:
      return CharClass::opening_bracket;
    case UTF8PROC_CATEGORY_PD:
      return CharClass::dash;
    case UTF8PROC_CATEGORY_PC:
    case UTF8PROC_CATEGORY_PE:
    case UTF8PROC_CATEGORY_PO:
      return CharClass::punctuation;
    case UTF8PROC_CATEGORY_SC:
    case UTF8PROC_CATEGORY_SK:
    case UTF8PROC_CATEGORY_SM:
    case UTF8PROC_CATEGORY_SO:
      return CharClass::symbol;
    case UTF8PROC_CATEGORY_LM:
    case UTF8PROC_CATEGORY_LO:
    case UTF8PROC_CATEGORY_NL:
      return is_unspaced(property) ? CharClass::unspaced_letter : CharClass::other;
    case UTF8PROC_CATEGORY_MC:
    case UTF8PROC_CATEGORY_ME:
    case UTF8PROC_CATEGORY_MN:
      return CharClass::mark;
    default:
      return CharClass::other;
  }
}

}  // namespace paths_align::match
