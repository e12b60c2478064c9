#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "match/ascii.h"

namespace paths_align {

bool is_utf8(std::string_view bytes);
inline bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(
      a, b, [](char x, char y) { return match::to_lower(x) == match::to_lower(y); });
}

inline bool ends_with_ignoring_case(std::string_view text, std::string_view suffix) {
  return text.size() >= suffix.size() &&
         equal_ignoring_case(text.substr(text.size() - suffix.size()), suffix);
}

// Any bytes as one line of valid UTF-8, and back: `%`, controls and stray bytes become `%XX`.
std::string escape_bytes(std::string_view bytes);
std::string unescape_bytes(std::string_view text);

// Text that cannot steer a terminal: controls, direction marks and stray bytes become escapes.
std::string printable(std::string_view bytes);

// "1 file", "19,600 files".
std::string counted(std::uint64_t count, std::string_view noun);

// "950 bytes", "12.3 MB".
std::string size_text(std::uint64_t bytes);

// "a, b, c", or if there are more than `most`, "a, b and 3 others".
std::string listed(const std::vector<std::string>& names, std::size_t most = SIZE_MAX);

// With each `from` written as `to`.
std::string replaced(std::string_view text, std::string_view from, std::string_view to);

std::vector<std::string_view> split(std::string_view text, char separator);
// Removes and returns the text up to the first separator, or all of it.
std::string_view take_until(std::string_view& text, char separator);

template <typename Number>
std::optional<Number> to_number(std::string_view text, int base = 10) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace paths_align
