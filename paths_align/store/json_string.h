#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "match/ascii.h"

// The text between a JSON string's quotes: reading it, and writing more of it in the same style.
namespace paths_align::store::json {

// Of JSON in strings. Backslashes double at each level, so no real document gets this far.
inline constexpr std::size_t kMaxStringNesting = 32;

// The size of the escape whose backslash is at `at`; 0 if JSON has no such escape.
std::size_t escape_size(std::string_view raw, std::size_t at);
// Whether the backslash at `at` is not itself escaped. Counts all those before it.
bool begins_escape(std::string_view raw, std::size_t at);
bool begins_invalid_escape(std::string_view raw, std::size_t at);

// Returns `raw` itself if it has no escapes, else a view of `buffer`. Lone surrogates are encoded
// like other characters, and an invalid escape stays as it is.
std::string_view decode(std::string_view raw, std::string& buffer);

struct EscapeStyle {
  enum NonAscii : std::uint8_t { unknown, raw, escaped };

  bool escapes_slashes = false;
  match::HexCase hex_case = match::HexCase::lower;
  NonAscii non_ascii = unknown;  // written raw while unknown
};

EscapeStyle style_of(std::string_view raw);
void append_encoded(std::string& out, std::string_view decoded, const EscapeStyle& style);

// Turns offsets in the decoded text, given in rising order, into offsets in the raw text.
class OffsetMap {
 public:
  explicit OffsetMap(std::string_view raw) : raw_(raw) {}

  std::size_t raw_offset(std::size_t decoded_offset);

 private:
  std::string_view raw_;
  std::size_t raw_at_ = 0;
  std::size_t decoded_at_ = 0;
};

}  // namespace paths_align::store::json
