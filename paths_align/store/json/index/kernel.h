#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "match/filter.h"

// The part of a BlockIndex that uses the CPU's vectors: AVX2, AVX-512 or NEON.
namespace paths_align::store::json {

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
