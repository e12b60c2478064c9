#include "store/json_string.h"

#include <algorithm>
#include <array>
#include <boost/nowide/utf/utf.hpp>
#include <cstring>

#include "match/ascii.h"
#include "match/byte_search.h"
#include "match/unicode.h"

namespace paths_align::store::json {
namespace {

using match::byte_at;
using match::CodePoint;
using Utf8 = boost::nowide::utf::utf_traits<char>;

constexpr std::string_view kEscapeLetters = "n\"\\/trbf";
constexpr std::string_view kEscapeValues = "\n\"\\/\t\r\b\f";

// For each letter of a short escape its value; for any other byte 0.
constexpr std::array<char, 256> kValueOfLetter = [] {
  std::array<char, 256> values{};
  for (std::size_t i = 0; i < kEscapeLetters.size(); ++i) {
    values.at(static_cast<unsigned char>(kEscapeLetters[i])) = kEscapeValues[i];
  }
  return values;
}();

char short_escape_at(std::string_view raw, std::size_t at) {
  return kValueOfLetter[static_cast<unsigned char>(byte_at(raw, at + 1))];
}

int code_unit_at(std::string_view raw, std::size_t at) {
  const bool escape = byte_at(raw, at) == '\\' && byte_at(raw, at + 1) == 'u';
  return escape ? match::hex_at(raw, at + 2, 4) : -1;
}

// A surrogate pair is one escape, and an invalid escape is a plain backslash.
inline CodePoint read_escape(std::string_view raw, std::size_t at) {
  if (const char value = short_escape_at(raw, at); value != 0) {
    return {static_cast<unsigned char>(value), 2};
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

}  // namespace

std::size_t escape_size(std::string_view raw, std::size_t at) {
  if (short_escape_at(raw, at) != 0) return 2;
  return code_unit_at(raw, at) < 0 ? 0 : 6;
}

bool begins_escape(std::string_view raw, std::size_t at) {
  std::size_t run = 1;
  while (byte_at(raw, at - run) == '\\') ++run;
  return run % 2 == 1;
}

// Only the last of a run of backslashes can lack a letter, so each run is counted once.
bool begins_invalid_escape(std::string_view raw, std::size_t at) {
  return escape_size(raw, at) == 0 && begins_escape(raw, at);
}

std::string_view decode(std::string_view raw, std::string& buffer) {
  const std::size_t first_escape = raw.find('\\');
  if (first_escape == std::string_view::npos) return raw;
  buffer.resize(raw.size());  // no escape is shorter than its value
  char* out = buffer.data();
  std::size_t copied = 0;
  const auto copy_up_to = [&](std::size_t end) {
    // Escapes come every few dozen bytes, and a copy of a fixed size needs no guess at a branch.
    constexpr std::size_t kFixedSize = 64;
    if (end - copied <= kFixedSize && raw.size() - copied >= kFixedSize) {
      std::memcpy(out, raw.data() + copied, kFixedSize);
    } else {
      std::memcpy(out, raw.data() + copied, end - copied);
    }
    out += end - copied;
  };
  match::ByteSearch<0, '\\'>::find(raw, first_escape, [&](std::size_t at) {
    if (at < copied) return false;
    copy_up_to(at);
    if (const char value = short_escape_at(raw, at); value != 0) {
      *out++ = value;
      copied = at + 2;
      return false;
    }
    const CodePoint c = read_escape(raw, at);
    out = Utf8::encode(c.value, out);
    copied = at + c.size;
    return false;
  });
  copy_up_to(raw.size());
  buffer.resize(static_cast<std::size_t>(out - buffer.data()));
  return buffer;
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
      if (std::any_of(escape.begin(), escape.end(), match::is_upper))
        style.hex_case = match::HexCase::upper;
    }
    at += c.size;
  }
  return style;
}

void append_encoded(std::string& out, std::string_view decoded, const EscapeStyle& style) {
  for (std::size_t at = 0; at < decoded.size();) {
    const std::size_t plain_end = match::skip_while(decoded, at, [&style](char c) {
      return match::is_portable(c) || (c == '/' && !style.escapes_slashes);
    });
    if (plain_end > at) {
      out += decoded.substr(at, plain_end - at);
      at = plain_end;
      continue;
    }
    const char byte = decoded[at];
    const CodePoint c = match::code_point_at(decoded, at);
    const bool stays_raw =
        c.value < 0x80 ? c.value >= ' '
                       : style.non_ascii != EscapeStyle::escaped && !match::is_surrogate(c.value);
    if (const std::size_t i = kEscapeValues.find(byte); i != std::string_view::npos) {
      out += {'\\', kEscapeLetters[i]};
    } else if (stays_raw) {
      out += decoded.substr(at, c.size);
    } else if (c.value < 0x10000) {
      match::append_hex(out, "\\u", c.value, 4, style.hex_case);
    } else {
      match::append_hex(out, "\\u", match::high_surrogate_of(c.value), 4, style.hex_case);
      match::append_hex(out, "\\u", match::low_surrogate_of(c.value), 4, style.hex_case);
    }
    at += c.size;
  }
}

std::size_t OffsetMap::raw_offset(std::size_t decoded_offset) {
  // Each round goes as far as it would have to if there were no escapes.
  while (decoded_at_ < decoded_offset && raw_at_ < raw_.size()) {
    const std::string_view ahead = raw_.substr(0, raw_at_ + decoded_offset - decoded_at_);
    match::ByteSearch<0, '\\'>::find(ahead, raw_at_, [this](std::size_t at) {
      if (at < raw_at_) return false;
      const CodePoint c = read_escape(raw_, at);
      decoded_at_ += at - raw_at_ + static_cast<std::size_t>(Utf8::width(c.value));
      raw_at_ = at + c.size;
      return false;
    });
    if (raw_at_ >= ahead.size()) continue;
    decoded_at_ += ahead.size() - raw_at_;
    raw_at_ = ahead.size();
  }
  return raw_at_;
}

}  // namespace paths_align::store::json
