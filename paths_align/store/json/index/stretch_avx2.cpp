#include "match/vectors.h"

#ifdef PATHS_ALIGN_AVX2
#include <algorithm>
#include <bit>
#include <cstring>

#include "match/ascii.h"
#include "store/json/index/stretch.h"

namespace paths_align::store::json {
namespace {
namespace avx2 {

using match::load_lanes;
using match::load_table;
using match::top_bits;

PATHS_ALIGN_AVX2 __m256i equal(__m256i lanes, char byte) {
  return _mm256_cmpeq_epi8(lanes, _mm256_set1_epi8(byte));
}

PATHS_ALIGN_AVX2 void set_half(std::uint64_t* words, std::size_t half, __m256i lanes) {
  const std::uint32_t bits = top_bits(lanes);
  std::memcpy(reinterpret_cast<char*>(words) + half * sizeof bits, &bits, sizeof bits);
}

PATHS_ALIGN_AVX2 void classify(Stretch& stretch, const match::Filter::Vetoes& tables) {
  const __m256i letters = load_table(kLetterTable);
  const __m256i hit_starts = load_table(kHitStartTable);
  const __m256i first_vetoes = load_table(tables[0]);
  const __m256i second_vetoes = load_table(tables[1]);
  const char* const first = stretch.block.data() + stretch.begin;
  const std::size_t halves = 2 * stretch.chunks;
#pragma GCC unroll 4
  for (std::size_t half = 0; half < halves; ++half) {
    const char* const bytes = first + half * sizeof(__m256i);
    const __m256i lanes = load_lanes(bytes);
    const __m256i next = load_lanes(bytes + 1);
    const __m256i vetoes = _mm256_shuffle_epi8(first_vetoes, next) |
                           _mm256_shuffle_epi8(second_vetoes, load_lanes(bytes + 2));
    const __m256i may_be_hit =
        _mm256_cmpeq_epi8(_mm256_shuffle_epi8(hit_starts, lanes) & ~vetoes, lanes);
    // Bytes beyond ASCII are negative already.
    const __m256i is_unprintable = _mm256_subs_epi8(lanes, _mm256_set1_epi8(' '));
    set_half(&stretch.backslashes[1], half, equal(lanes, '\\'));
    set_half(stretch.quotes.data(), half, equal(lanes, '"'));
    set_half(stretch.before_letters.data(), half,
             _mm256_cmpeq_epi8(_mm256_shuffle_epi8(letters, next), next));
    set_half(stretch.marks.data(), half, may_be_hit | is_unprintable);
  }
}

// Writes the offset of each bit, `Step` of them at a time, and returns their end.
template <int Step>
PATHS_ALIGN_AVX2 std::uint32_t* list_bits(std::uint64_t bits, std::size_t chunk_begin,
                                          std::uint32_t* offsets) {
  std::uint32_t* const end = offsets + std::popcount(bits);
  do {
#pragma GCC unroll 16
    for (int i = 0; i < Step; ++i) {
      *offsets++ = static_cast<std::uint32_t>(chunk_begin + _tzcnt_u64(bits));
      bits &= bits - 1;
    }
  } while (bits != 0);
  return end;
}

PATHS_ALIGN_AVX2 ListEnds list(const Stretch& stretch, ListEnds room) {
  auto [quotes, marks, copy] = room;
  const std::string_view block = stretch.block;
  const std::size_t stretch_begin = stretch.begin;
  for (std::uint64_t chunks = stretch.quoted; chunks != 0; chunks &= chunks - 1) {
    const std::size_t chunk = _tzcnt_u64(chunks);
    quotes = list_bits<8>(stretch.quotes[chunk], stretch_begin + chunk * kChunkSize, quotes);
  }
  for (std::uint64_t chunks = stretch.marked; chunks != 0; chunks &= chunks - 1) {
    const std::size_t chunk = _tzcnt_u64(chunks);
    const std::size_t begin = stretch_begin + chunk * kChunkSize;
    const char* const bytes = block.data() + begin;
    const std::uint64_t non_ascii =
        top_bits(load_lanes(bytes)) | std::uint64_t{top_bits(load_lanes(bytes + 32))} << 32U;
    // From the first such byte to the one after the last. If that is not ASCII either, the next
    // chunk brings it along.
    std::size_t last = kChunkSize - _lzcnt_u64(non_ascii);
    last = std::min(last + (match::is_ascii(bytes[last]) ? 1 : 0), block.size() - begin);
    const std::size_t first = std::min<std::size_t>(_tzcnt_u64(non_ascii), last);
    std::memcpy(copy, bytes + first, kChunkSize + 1);
    copy += last - first;
    marks = list_bits<2>(stretch.marks[chunk] & ~non_ascii, begin, marks);
  }
  return {quotes, marks, copy};
}

}  // namespace avx2
}  // namespace

const StretchKernel kAvx2Kernel = {avx2::classify, avx2::list};

}  // namespace paths_align::store::json
#endif
