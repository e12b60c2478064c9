#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "match/filter.h"

namespace paths_align::store::json {

// Where the strings lie in a block of JSON Lines, and which bytes need a closer look.
//
// Nearly every line of an agent's log names its folder, so all of the log has to be validated.
// simdjson's index, the check of the escapes and the filter would each pass over every byte, and
// the first alone takes as long as a whole text search. This is one pass in place of the three.
class BlockIndex {
 public:
  // How many readable bytes must follow a block.
  static constexpr std::size_t kPadding = 192;

  // False if the block is not UTF-8 or is most unusual, and on a CPU without AVX2 or NEON.
  bool read(std::string_view block, const match::Filter& filter);

  // The rising offsets of the quotes that are not escaped. The last two lie beyond the block.
  const std::uint32_t* quotes() const { return quotes_.data(); }
  // Likewise those of every control character, every invalid or `\u` escape, and every `/`, `%` and
  // escaped backslash at which the filter has a hit. Some others come along, and the last lies
  // beyond the block.
  const std::uint32_t* marks() const { return marks_.data(); }

 private:
  std::vector<std::uint32_t> quotes_;
  std::vector<std::uint32_t> marks_;
  std::string non_ascii_;  // the parts that hold any, joined for one call of the UTF-8 check
};

}  // namespace paths_align::store::json
