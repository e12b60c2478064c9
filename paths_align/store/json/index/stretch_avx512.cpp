#include "match/vectors.h"

#ifdef PATHS_ALIGN_AVX512
#include <algorithm>
#include <bit>
#include <numeric>

#include "match/ascii.h"
#include "store/json/index/stretch.h"

#pragma GCC diagnostic push
#ifndef __clang__  // GCC 12 warns of its own AVX-512 headers (GCC bug 105593)
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

namespace paths_align::store::json {
namespace {
namespace avx512 {

using Offsets = std::uint32_t __attribute__((vector_size(64)));
constexpr std::size_t kOffsets = sizeof(Offsets) / sizeof(std::uint32_t);

constexpr auto kPlaces = [] {
  std::array<std::uint8_t, kChunkSize> places{};
  std::iota(places.begin(), places.end(), std::uint8_t{0});
  return places;
}();

PATHS_ALIGN_AVX512 void classify(Stretch& stretch, const match::Filter::Vetoes& tables) {
  const __m512i letters = match::load_wide_table(kLetterTable);
  const __m512i hit_starts = match::load_wide_table(kHitStartTable);
  const __m512i first_vetoes = match::load_wide_table(tables[0]);
  const __m512i second_vetoes = match::load_wide_table(tables[1]);
  const char* const first = stretch.block.data() + stretch.begin;
  const std::size_t chunks = stretch.chunks;
#pragma GCC unroll 4
  for (std::size_t chunk = 0; chunk < chunks; ++chunk) {
    const char* const bytes = first + chunk * kChunkSize;
    const __m512i lanes = _mm512_loadu_si512(bytes);
    const __m512i next = _mm512_loadu_si512(bytes + 1);
    const __m512i vetoes = _mm512_shuffle_epi8(first_vetoes, next) |
                           _mm512_shuffle_epi8(second_vetoes, _mm512_loadu_si512(bytes + 2));
    const __mmask64 may_be_hit =
        _mm512_cmpeq_epi8_mask(_mm512_shuffle_epi8(hit_starts, lanes) & ~vetoes, lanes);
    // Bytes beyond ASCII are negative.
    const __mmask64 is_unprintable = _mm512_cmplt_epi8_mask(lanes, _mm512_set1_epi8(' '));
    stretch.backslashes[1 + chunk] = _mm512_cmpeq_epi8_mask(lanes, _mm512_set1_epi8('\\'));
    stretch.quotes[chunk] = _mm512_cmpeq_epi8_mask(lanes, _mm512_set1_epi8('"'));
    stretch.before_letters[chunk] =
        _mm512_cmpeq_epi8_mask(_mm512_shuffle_epi8(letters, next), next);
    stretch.marks[chunk] = _kor_mask64(may_be_hit, is_unprintable);
  }
}

// Writes the offset of each bit, and returns their end.
PATHS_ALIGN_AVX512 std::uint32_t* list_bits(std::uint64_t bits, std::size_t chunk_begin,
                                            std::uint32_t* offsets) {
  std::uint32_t* const end = offsets + std::popcount(bits);
  __m512i places = _mm512_maskz_compress_epi8(bits, _mm512_loadu_si512(&kPlaces));
  do {
    const auto widened = Offsets(_mm512_cvtepu8_epi32(_mm512_castsi512_si128(places)));
    _mm512_storeu_si512(offsets, __m512i(widened + static_cast<std::uint32_t>(chunk_begin)));
    offsets += kOffsets;
    places = _mm512_alignr_epi32(places, places, kOffsets / sizeof(std::uint32_t));
  } while (offsets < end);
  return end;
}

PATHS_ALIGN_AVX512 ListEnds list(const Stretch& stretch, ListEnds room) {
  auto [quotes, marks, copy] = room;
  const std::string_view block = stretch.block;
  const std::size_t stretch_begin = stretch.begin;
  for (std::uint64_t chunks = stretch.quoted; chunks != 0; chunks &= chunks - 1) {
    const std::size_t chunk = _tzcnt_u64(chunks);
    quotes = list_bits(stretch.quotes[chunk], stretch_begin + chunk * kChunkSize, quotes);
  }
  for (std::uint64_t chunks = stretch.marked; chunks != 0; chunks &= chunks - 1) {
    const std::size_t chunk = _tzcnt_u64(chunks);
    const std::size_t begin = stretch_begin + chunk * kChunkSize;
    const char* const bytes = block.data() + begin;
    const __m512i lanes = _mm512_loadu_si512(bytes);
    const std::uint64_t non_ascii = _mm512_movepi8_mask(lanes);
    const auto size = static_cast<unsigned>(std::min(kChunkSize, block.size() - begin));
    const std::uint64_t copied = _bzhi_u64(non_ascii | non_ascii << 1U, size);
    _mm512_storeu_si512(copy, _mm512_maskz_compress_epi8(copied, lanes));
    copy += std::popcount(copied);
    *copy = ' ';  // kept if a row ends with the chunk
    copy += non_ascii >> 63U & (match::is_ascii(bytes[kChunkSize]) ? 1U : 0U);
    marks = list_bits(stretch.marks[chunk] & ~non_ascii, begin, marks);
  }
  return {quotes, marks, copy};
}

}  // namespace avx512
}  // namespace

const StretchKernel kAvx512Kernel = {avx512::classify, avx512::list};

}  // namespace paths_align::store::json

#pragma GCC diagnostic pop
#endif
