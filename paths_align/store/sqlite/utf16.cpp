#include "store/sqlite/utf16.h"

#include <utf8proc.h>

#include <cstdint>

#include "store/json/encoding.h"

namespace paths_align::store::sqlite {
namespace {

bool is_utf8_but_for_surrogates(std::string_view text) {
  while (!text.empty()) {
    const auto* next = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
    // utf8proc refuses the surrogates in this range.
    const bool may_be_surrogate = text.size() >= 3 && next[0] == 0xED;
    std::int32_t code = 0;
    const utf8proc_ssize_t length =
        may_be_surrogate
            ? 3
            : utf8proc_iterate(next, static_cast<utf8proc_ssize_t>(text.size()), &code);
    if (length <= 0) return false;
    text.remove_prefix(static_cast<std::size_t>(length));
  }
  return true;
}

}  // namespace

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const std::string_view whole_units = bytes.substr(0, bytes.size() - bytes.size() % 2);
  std::string buffer;
  return std::string(json::Encoding{2, big_endian}.to_utf8(whole_units, buffer));
}

std::optional<std::string> to_utf16(std::string_view text, bool big_endian) {
  if (!is_utf8_but_for_surrogates(text)) return std::nullopt;
  std::string bytes;
  json::Encoding{2, big_endian}.append(bytes, text);
  return bytes;
}

}  // namespace paths_align::store::sqlite
