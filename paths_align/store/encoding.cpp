#include "store/encoding.h"

#include <algorithm>
#include <array>
#include <boost/nowide/utf/utf.hpp>
#include <iterator>

#include "match/unicode.h"
#include "store/input.h"
#include "support/text.h"

namespace paths_align::store {
namespace {

using namespace std::string_view_literals;

// Boost.Nowide's calls for whole strings would turn a lone surrogate into U+FFFD. These let it
// pass, so that a file's is reported and a database's is kept.
using Utf8 = boost::nowide::utf::utf_traits<char>;
using Utf16 = boost::nowide::utf::utf_traits<char16_t>;

constexpr char32_t kLastCodePoint = 0x10FFFF;
constexpr char kNeverInUtf8 = '\xFF';

}  // namespace

Encoding Encoding::detect(std::string_view bytes) {
  const auto is_plain = [](char c) { return c != '\0' && match::is_ascii(c); };
  if (bytes.size() >= 2 && is_plain(bytes[0]) && is_plain(bytes[1])) return {};  // nearly always
  if (bytes.starts_with(kUtf8Bom)) return {1, false, 3};
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return {4, false, 4};
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return {4, true, 4};
  if (bytes.starts_with("\xFF\xFE")) return {2, false, 2};
  if (bytes.starts_with("\xFE\xFF")) return {2, true, 2};
  if (bytes.size() < 4) return {};
  const auto is_nul = [bytes](std::size_t at) { return bytes[at] == '\0'; };
  if (is_nul(1) && is_nul(2) && is_nul(0) != is_nul(3)) return {4, is_nul(0), 0};
  if (is_nul(0) != is_nul(1)) return {2, is_nul(0), 0};
  return {};
}

std::string_view Encoding::to_utf8(std::string_view bytes, std::string& buffer) const {
  if (unit_size == 1) return bytes;
  buffer.clear();
  buffer.reserve(bytes.size() / 2 * 3 + 1 + kPadding);
  std::size_t at = 0;
  for (; at + unit_size <= bytes.size(); at += unit_size) {
    char32_t c = unit_at(bytes, at);
    if (unit_size == 2 && match::is_high_surrogate(c) && at + 4 <= bytes.size()) {
      const std::array pair{static_cast<char16_t>(c),
                            static_cast<char16_t>(unit_at(bytes, at + 2))};
      const char16_t* next = pair.data();
      if (const char32_t joined = Utf16::decode(next, next + 2); joined <= kLastCodePoint) {
        c = joined;
        at += 2;
      }
    }
    if (c <= kLastCodePoint) {
      Utf8::encode(c, std::back_inserter(buffer));
    } else {
      buffer += kNeverInUtf8;
    }
  }
  if (at < bytes.size()) buffer += kNeverInUtf8;
  buffer.append(kPadding, ' ');
  return {buffer.data(), buffer.size() - kPadding};
}

std::string_view Encoding::line_to_utf8(std::string_view line, std::string& buffer) const {
  const std::string_view text = to_utf8(line, buffer);
  return text.substr(text.starts_with(kUtf8Bom) ? kUtf8Bom.size() : 0);
}

void Encoding::append(std::string& out, std::string_view utf8) const {
  if (unit_size == 1) {
    out += utf8;
    return;
  }
  match::for_each_character(utf8, [&](char32_t c, auto) {
    std::array<char16_t, 2> units{};
    const char16_t* const end = Utf16::encode(c, units.data());
    for (const char16_t* unit = units.data(); unit != end; ++unit) {
      out += static_cast<char>(big_endian ? *unit >> 8 : *unit);
      out += static_cast<char>(big_endian ? *unit : *unit >> 8);
    }
  });
}

std::size_t Encoding::saved_size(std::string_view utf8) const {
  if (unit_size == 1) return utf8.size();
  std::size_t size = 0;
  match::for_each_character(utf8,
                            [&](char32_t c, auto) { size += unit_size * (c > 0xFFFF ? 2 : 1); });
  return size;
}

std::size_t Encoding::find_line_end(std::string_view bytes, std::size_t from) const {
  for (from = bytes.find('\n', from); from != std::string_view::npos;
       from = bytes.find('\n', from + 1)) {
    const std::size_t unit = from & ~(unit_size - 1);
    if (unit + unit_size <= bytes.size() && unit_at(bytes, unit) == '\n') return unit + unit_size;
  }
  return from;
}

std::size_t Encoding::find_last_line_end(std::string_view bytes, std::size_t from) const {
  // Only a search forwards is quick everywhere, so it starts ever further from the end.
  for (std::size_t reach = 4096;; reach *= 4) {
    const std::size_t start = bytes.size() - std::min(reach, bytes.size() - from);
    std::size_t last = 0;
    for (std::size_t end = find_line_end(bytes, start); end != std::string_view::npos;
         end = find_line_end(bytes, end)) {
      last = end;
    }
    if (last != 0 || start == from) return last;
  }
}

char32_t Encoding::unit_at(std::string_view bytes, std::size_t at) const {
  char32_t unit = 0;
  for (std::size_t i = 0; i < unit_size; ++i) {
    unit =
        (unit << 8) | static_cast<unsigned char>(bytes[at + (big_endian ? i : unit_size - 1 - i)]);
  }
  return unit;
}

std::size_t find_invalid_utf8(std::string_view text) {
  if (is_utf8(text)) return text.size();
  std::size_t at = 0;
  while (at < text.size()) {
    const match::CodePoint c = match::code_point_at(text, at);
    if (match::is_surrogate(c.value)) break;
    at += c.size;
  }
  return at;
}

std::string_view text_of_file(std::string_view bytes, std::string& buffer) {
  const Encoding encoding = Encoding::detect(bytes);
  return encoding.to_utf8(bytes.substr(encoding.bom_size), buffer);
}

}  // namespace paths_align::store
