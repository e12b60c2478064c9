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

// The part of a BlockIndex that uses the CPU's vectors: AVX2, AVX-512 or NEON.

inline constexpr std::size_t kChunkSize = 64;
inline constexpr std::size_t kChunks = 64;  // in a stretch

// Where the lists of a BlockIndex end so far. How much a chunk adds cannot be predicted, so a
// kernel writes more than it needs and keeps what it counts, which takes no branch.
struct ListEnds {
  std::uint32_t* quotes;
  std::uint32_t* marks;
  // Each row of these bytes is followed by an ASCII one, which shows a character that stops short.
  char* non_ascii;
};

struct StretchJob {
  std::string_view block;
  const match::Filter::Vetoes& vetoes;
  std::size_t begin = 0;
  std::uint64_t last_backslashes = 0;  // a bit for each in the chunk before `begin`
  ListEnds ends{};
};

// Adds the stretch at `begin` to the lists. False if it is too unusual.
using Kernel = bool(StretchJob& job);

// Null if there is none.
Kernel* kernel_for_this_cpu();

}  // namespace paths_align::store::json
