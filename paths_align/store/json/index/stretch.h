#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "match/filter.h"

namespace paths_align::store::json {

inline constexpr std::size_t kChunkSize = 64;
inline constexpr std::size_t kChunks = 64;  // in a stretch

// The part of a block that a BlockIndex works on at a time. Each chunk becomes words
// with a bit for each byte, and only the few chunks that have a bit left are visited again.
struct Stretch {
  std::string_view block;
  std::size_t begin = 0;
  std::size_t chunks = 0;

  std::array<std::uint64_t, kChunks + 1> quotes;  // the last is 0
  std::array<std::uint64_t, kChunks> marks;
  std::array<std::uint64_t, kChunks> before_letters;   // those of short escapes
  std::array<std::uint64_t, 1 + kChunks> backslashes;  // the first is of the chunk before
  // A bit for each chunk whose word is not 0.
  std::uint64_t quoted = 0;
  std::uint64_t marked = 0;
};

// Each byte stands at the index of its own low four bits, so it alone looks itself up.
inline constexpr std::array<std::uint8_t, 16> kLetterTable = {1, 0, 'r', 0, 't',  0, 'f', 0,
                                                              0, 0, 0,   0, '\\', 0, 'n', '/'};
inline constexpr std::array<std::uint8_t, 16> kHitStartTable = {1, 0, 0, 0, 0,    '%', 0, 0,
                                                                0, 0, 0, 0, '\\', 0,   0, '/'};

// Where the lists of a BlockIndex end so far. How much a chunk adds cannot be predicted, so a
// kernel writes more than it needs and keeps what it counts, which takes no branch.
struct ListEnds {
  std::uint32_t* quotes;
  std::uint32_t* marks;
  char* non_ascii;
};

// The two steps that differ with the width of the CPU's vectors.
struct StretchKernel {
  // Sets the four words of each chunk, with no regard to escapes. Marks every byte beyond ASCII.
  void (*classify)(Stretch&, const match::Filter::Vetoes&);
  // Lists the quotes and the marks, but copies the bytes beyond ASCII instead. Each row of those is
  // followed by an ASCII byte, which shows a character that stops short.
  ListEnds (*list)(const Stretch&, ListEnds);
};

extern const StretchKernel kAvx2Kernel;
extern const StretchKernel kAvx512Kernel;

}  // namespace paths_align::store::json
