#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "match/byte_search.h"
#include "match/vectors.h"

// Searches that pass over much text, and so use the widest vectors that the CPU has. They need no
// padding.
namespace paths_align::match {

#ifdef PATHS_ALIGN_AVX2

PATHS_ALIGN_AVX2 inline __m256i lanes_equal(const char* bytes, char wanted) {
  return _mm256_cmpeq_epi8(load_lanes(bytes), _mm256_set1_epi8(wanted));
}

// The first marked place that passes `accept`. If there is none, where too little text was left to
// look any further.
template <typename Mark, typename Accept>
PATHS_ALIGN_AVX2 std::size_t skip_unmarked(std::string_view text, std::size_t from, Mark mark,
                                           Accept accept) {
  for (; from + 64 < text.size(); from += 64) {
    const std::uint64_t high = top_bits(mark(&text[from + 32]));
    for (std::uint64_t bits = high << 32 | top_bits(mark(&text[from])); bits != 0;
         bits &= bits - 1) {
      const std::size_t at = from + static_cast<std::size_t>(std::countr_zero(bits));
      if (accept(at)) return at;
    }
  }
  return from;
}

// Marks each `Byte` that has the first and the last byte of `ending` in the right places.
template <char Byte>
struct BytesAfter {
  std::string_view ending;

  PATHS_ALIGN_AVX2 __m256i operator()(const char* bytes) const {
    return lanes_equal(bytes - ending.size(), ending.front()) &
           lanes_equal(bytes - 1, ending.back()) & lanes_equal(bytes, Byte);
  }
};

#endif

// The offset of the first `Byte` from `from` on that follows `ending`, or the text's size.
template <char Byte>
std::size_t find_after(std::string_view text, std::string_view ending, std::size_t from = 0) {
  const auto follows = [&](std::size_t at) { return text.substr(0, at).ends_with(ending); };
  from = std::max(from, ending.size());
#ifdef PATHS_ALIGN_AVX2
  if (has_avx2() && !ending.empty()) {
    from = skip_unmarked(text, from, BytesAfter<Byte>{ending}, follows);
  }
#endif
  return ByteSearch<0, Byte>::find(text, from, follows);
}

}  // namespace paths_align::match
