#include "match/sieve.h"

#include "match/vectors.h"

namespace paths_align::match {
namespace {

#ifdef PATHS_ALIGN_AVX2

using SieveTable = std::array<std::uint8_t, 16>;

// Each mark stands at the index of its own low four bits, so it alone looks itself up.
constexpr SieveTable kMarks = {0, 0, 0, 0, 0, '%', 0, 0, 0, 0, 0, 0, '\\', 0, 0, '/'};

PATHS_ALIGN_AVX2 inline __m256i look_up_lanes(const SieveTable& table, __m256i indexes) {
  return _mm256_shuffle_epi8(load_table(table), indexes);
}

// For each of 32 places, the groups whose shapes it fits.
PATHS_ALIGN_AVX2 inline __m256i fitting_groups(const Sieve::Tables& tables, const char* bytes) {
  const __m256i first = load_lanes(bytes);
  const __m256i is_mark = _mm256_cmpeq_epi8(look_up_lanes(kMarks, first), first);
  __m256i groups = _mm256_and_si256(is_mark, look_up_lanes(tables[0], first));
#pragma GCC unroll 4
  for (std::size_t i = 1; i <= Sieve::kFollowers; ++i) {
    const __m256i low_bits = _mm256_and_si256(load_lanes(bytes + i), _mm256_set1_epi8(0x0F));
    groups = _mm256_and_si256(groups, look_up_lanes(tables[i], low_bits));
  }
  return groups;
}

PATHS_ALIGN_AVX2 inline std::uint64_t nonzero_lanes(__m256i lanes) {
  return ~top_bits(_mm256_cmpeq_epi8(lanes, _mm256_setzero_si256()));
}

PATHS_ALIGN_AVX2 Sieve::Block sift(const Sieve::Tables& tables, std::string_view text,
                                   std::size_t from) {
  for (; from + Sieve::kBlockSize + Sieve::kFollowers <= text.size(); from += Sieve::kBlockSize) {
    const __m256i low = fitting_groups(tables, text.data() + from);
    const __m256i high = fitting_groups(tables, text.data() + from + 32);
    const __m256i either = _mm256_or_si256(low, high);
    if (_mm256_testz_si256(either, either) == 0) {
      return {from, nonzero_lanes(low) | nonzero_lanes(high) << 32};
    }
  }
  return {from, 0};
}

PATHS_ALIGN_AVX512 Sieve::Block sift_widely(const Sieve::Tables& tables, std::string_view text,
                                            std::size_t from) {
  for (; from + Sieve::kBlockSize + Sieve::kFollowers <= text.size(); from += Sieve::kBlockSize) {
    const __m512i first = _mm512_loadu_si512(&text[from]);
    const __mmask64 marks =
        _mm512_cmpeq_epi8_mask(_mm512_shuffle_epi8(load_wide_table(kMarks), first), first);
    __m512i groups = _mm512_shuffle_epi8(load_wide_table(tables[0]), first);
#pragma GCC unroll 4
    for (std::size_t i = 1; i <= Sieve::kFollowers; ++i) {
      const __m512i low_bits = _mm512_loadu_si512(&text[from + i]) & _mm512_set1_epi8(0x0F);
      groups &= _mm512_shuffle_epi8(load_wide_table(tables[i]), low_bits);
    }
    const std::uint64_t places = _mm512_mask_test_epi8_mask(marks, groups, groups);
    if (places != 0) return {from, places};
  }
  return {from, 0};
}

#endif

}  // namespace

Sieve::Sieve() {
#ifdef PATHS_ALIGN_AVX2
  if (has_avx2()) sift_ = has_avx512() ? sift_widely : sift;
#endif
}

void Sieve::add(std::size_t group, std::string_view marks,
                std::initializer_list<std::string_view> followers) {
  const auto take = [&](std::size_t position, std::string_view bytes) {
    const auto bit = static_cast<std::uint8_t>(1U << group);
    for (const char c : bytes) groups_.at(position)[c & 0x0F] |= bit;
    if (!bytes.empty()) return;
    for (std::uint8_t& entry : groups_.at(position)) entry |= bit;
  };
  take(0, marks);
  for (std::size_t i = 0; i < kFollowers; ++i) {
    take(1 + i, i < followers.size() ? followers.begin()[i] : "");
  }
}

Sieve::Block Sieve::next(std::string_view text, std::size_t from) const {
  return sift_ != nullptr ? sift_(groups_, text, from) : Block{from, 0};
}

}  // namespace paths_align::match
