#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "store/json/syntax.h"

namespace paths_align::store::json {

// A line that ends in `}` or `]`, and has no control character and no invalid escape.
struct PlainLine {
  const char* block;
  std::string_view text;
  const std::uint32_t* quotes;          // offsets in the block, as from BlockIndex
  std::span<const std::uint32_t> hits;  // offsets in the text
};

// Checks the grammar, and shows `visitor` the strings that hold a hit, keys included, and the way
// to them. The other members of an object are left out, and those of a list are shown as scalars.
//
// Returns the end of the line's quotes, or null at anything but plain JSON.
const std::uint32_t* walk_to_hits(const PlainLine& line, JsonVisitor& visitor);

}  // namespace paths_align::store::json
