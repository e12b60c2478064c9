#pragma once

#include <optional>
#include <string>
#include <string_view>

// SQLite's own conversions alter lone surrogates and U+FFFF. These two are each other's inverse:
// a lone surrogate travels as three bytes.
namespace paths_align::store::sqlite {

std::string from_utf16(std::string_view bytes, bool big_endian);
// Nothing if `text` is not UTF-8.
std::optional<std::string> to_utf16(std::string_view text, bool big_endian);

}  // namespace paths_align::store::sqlite
