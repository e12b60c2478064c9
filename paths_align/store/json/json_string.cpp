#include "store/json/json_string.h"

#include <algorithm>

#include "match/ascii.h"
#include "match/byte_search.h"
#include "match/unicode.h"

namespace paths_align::store::json {
namespace {

using match::byte_at;
using match::CodePoint;

constexpr std::string_view kEscapeLetters = "n\"\\/trbf";
constexpr std::string_view kEscapeValues = "\n\"\\/\t\r\b\f";

int code_unit_at(std::string_view raw, std::size_t at) {
  const bool escape = byte_at(raw, at) == '\\' && byte_at(raw, at + 1) == 'u';
  return escape ? match::hex_at(raw, at + 2, 4) : -1;
}

// A surrogate pair is one escape, and an invalid escape is a plain backslash.
CodePoint read_escape(std::string_view raw, std::size_t at) {
  const char letter = byte_at(raw, at + 1);
  for (std::size_t i = 0; i < kEscapeLetters.size(); ++i) {
    if (kEscapeLetters[i] == letter) return {static_cast<unsigned char>(kEscapeValues[i]), 2};
  }
  const int unit = code_unit_at(raw, at);
  if (unit < 0) return {'\\', 1};
  const auto first = static_cast<char32_t>(unit);
  if (match::is_high_surrogate(first)) {
    const auto second = static_cast<char32_t>(code_unit_at(raw, at + 6));
    if (match::is_low_surrogate(second)) return {match::join_surrogates(first, second), 12};
  }
  return {first, 6};
}

std::size_t utf8_size(char32_t c) { return c < 0x80 ? 1 : c < 0x800 ? 2 : c < 0x10000 ? 3 : 4; }

void append_code_unit(std::string& out, char32_t unit, bool upper_hex) {
  const std::string_view digits = upper_hex ? "0123456789ABCDEF" : "0123456789abcdef";
  out += "\\u";
  for (int shift = 12; shift >= 0; shift -= 4) out += digits[(unit >> shift) & 15];
}

}  // namespace

std::size_t escape_size(std::string_view raw, std::size_t at) {
  if (match::is_one_of(byte_at(raw, at + 1), kEscapeLetters)) return 2;
  return code_unit_at(raw, at) < 0 ? 0 : 6;
}

bool has_valid_escapes(std::string_view raw) {
  std::size_t checked = 0;
  return match::ByteSearch<0, '\\'>::find<match::NewlineEscapes::may_skip>(
             raw, 0, [&](std::size_t at) {
               if (at < checked) return false;
               checked = at + escape_size(raw, at);
               return checked == at;
             }) == raw.size();
}

std::string_view decode(std::string_view raw, std::string& buffer) {
  std::size_t escape = raw.find('\\');
  if (escape == std::string_view::npos) return raw;
  buffer.clear();
  if (buffer.capacity() < raw.size()) buffer.reserve(raw.size());
  std::size_t copied = 0;
  while (escape != std::string_view::npos) {
    buffer.append(raw.data() + copied, escape - copied);
    const CodePoint c = read_escape(raw, escape);
    match::append_utf8(buffer, c.value);
    copied = escape + c.size;
    escape = byte_at(raw, copied) == '\\' ? copied : raw.find('\\', copied);
  }
  return buffer.append(raw.substr(copied));
}

EscapeStyle style_of(std::string_view raw) {
  EscapeStyle style;
  for (std::size_t at = 0; at < raw.size();) {
    if (raw[at] != '\\') {
      if (!match::is_ascii(raw[at++]) && style.non_ascii == EscapeStyle::unknown) {
        style.non_ascii = EscapeStyle::raw;
      }
      continue;
    }
    const CodePoint c = read_escape(raw, at);
    const std::string_view escape = raw.substr(at, c.size);
    if (escape == "\\/") style.escapes_slashes = true;
    if (c.value >= 0x80) {
      if (style.non_ascii == EscapeStyle::unknown) style.non_ascii = EscapeStyle::escaped;
      if (std::any_of(escape.begin(), escape.end(), match::is_upper)) style.upper_hex = true;
    }
    at += c.size;
  }
  return style;
}

void append_encoded(std::string& out, std::string_view decoded, const EscapeStyle& style) {
  for (std::size_t at = 0; at < decoded.size();) {
    const char byte = decoded[at];
    if (match::is_portable(byte) || (byte == '/' && !style.escapes_slashes)) {
      out += decoded[at++];
      continue;
    }
    const CodePoint c = match::code_point_at(decoded, at);
    const bool stays_raw =
        c.value < 0x80 ? c.value >= ' '
                       : style.non_ascii != EscapeStyle::escaped && !match::is_surrogate(c.value);
    if (const std::size_t i = kEscapeValues.find(byte); i != std::string_view::npos) {
      out += {'\\', kEscapeLetters[i]};
    } else if (stays_raw) {
      out += decoded.substr(at, c.size);
    } else if (c.value < 0x10000) {
      append_code_unit(out, c.value, style.upper_hex);
    } else {
      append_code_unit(out, match::high_surrogate_of(c.value), style.upper_hex);
      append_code_unit(out, match::low_surrogate_of(c.value), style.upper_hex);
    }
    at += c.size;
  }
}

std::size_t OffsetMap::raw_offset(std::size_t decoded_offset) {
  while (decoded_at_ < decoded_offset && raw_at_ < raw_.size()) {
    if (raw_[raw_at_] == '\\') {
      const CodePoint c = read_escape(raw_, raw_at_);
      raw_at_ += c.size;
      decoded_at_ += utf8_size(c.value);
    } else {
      const std::string_view ahead = raw_.substr(raw_at_, decoded_offset - decoded_at_);
      const std::size_t plain = std::min(ahead.find('\\'), ahead.size());
      raw_at_ += plain;
      decoded_at_ += plain;
    }
  }
  return raw_at_;
}

}  // namespace paths_align::store::json
