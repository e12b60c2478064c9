#include "store/json/vector_search.h"

#include <bit>
#include <cstdint>

#include "match/avx2.h"
#include "match/byte_search.h"
#include "store/json/json_string.h"

namespace paths_align::store::json {
namespace {

bool begins_invalid_escape(std::string_view text, std::size_t at) {
  if (escape_size(text, at) != 0) return false;
  // Only the last of a run of backslashes gets here, so each run is counted once.
  std::size_t run = 1;
  while (run <= at && text[at - run] == '\\') ++run;
  return run % 2 == 1;
}

#ifdef PATHS_ALIGN_AVX2

using match::load_lanes;

PATHS_ALIGN_AVX2 inline __m256i lanes_equal(const char* bytes, char wanted) {
  return _mm256_cmpeq_epi8(load_lanes(bytes), _mm256_set1_epi8(wanted));
}

// Marks the backslashes that none of the common escape letters follows, but not the second of a
// pair, which Windows paths are full of. Reads two bytes back.
struct UnusualEscapes {
  PATHS_ALIGN_AVX2 __m256i operator()(const char* bytes) const {
    // Each letter stands at the index of its own low four bits, so it alone looks itself up.
    const __m256i letters = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(1, 0, '"', 0, 't', 0, 'f', 0, 0, 0, 0, 0, '\\', 0, 'n', '/'));
    const __m256i next = load_lanes(bytes + 1);
    const __m256i is_usual = _mm256_or_si256(
        _mm256_cmpeq_epi8(_mm256_shuffle_epi8(letters, next), next), lanes_equal(bytes + 1, 'r'));
    const __m256i is_second =
        _mm256_andnot_si256(lanes_equal(bytes - 2, '\\'), lanes_equal(bytes - 1, '\\'));
    return _mm256_andnot_si256(_mm256_or_si256(is_usual, is_second), lanes_equal(bytes, '\\'));
  }
};

// Marks the quotes that have the first and the last byte of `ending` in the right places.
struct QuotesAfter {
  std::string_view ending;

  PATHS_ALIGN_AVX2 __m256i operator()(const char* bytes) const {
    return _mm256_and_si256(_mm256_and_si256(lanes_equal(bytes - ending.size(), ending.front()),
                                             lanes_equal(bytes - 1, ending.back())),
                            lanes_equal(bytes, '"'));
  }
};

// The first marked place that passes `accept`. If there is none, where too little text was left to
// look any further.
template <typename Mark, typename Accept>
PATHS_ALIGN_AVX2 std::size_t skip_unmarked(std::string_view text, std::size_t from, Mark mark,
                                           Accept accept) {
  for (; from + 64 < text.size(); from += 64) {
    const auto low = static_cast<std::uint32_t>(_mm256_movemask_epi8(mark(&text[from])));
    const auto high = static_cast<std::uint32_t>(_mm256_movemask_epi8(mark(&text[from + 32])));
    for (std::uint64_t bits = std::uint64_t{high} << 32 | low; bits != 0; bits &= bits - 1) {
      const std::size_t at = from + static_cast<std::size_t>(std::countr_zero(bits));
      if (accept(at)) return at;
    }
  }
  return from;
}

#endif

}  // namespace

bool has_valid_escapes(std::string_view text) {
  const auto is_invalid = [text](std::size_t at) { return begins_invalid_escape(text, at); };
  std::size_t from = 0;
#ifdef PATHS_ALIGN_AVX2
  constexpr std::size_t kReadsBack = 2;
  if (match::has_avx2() && text.substr(0, kReadsBack).find('\\') == std::string_view::npos)
    from = skip_unmarked(text, std::min(kReadsBack, text.size()), UnusualEscapes{}, is_invalid);
#endif
  using Search = match::ByteSearch<0, '\\'>;
  return Search::find<match::NewlineEscapes::may_skip>(text, from, is_invalid) == text.size();
}

std::size_t find_quote_after(std::string_view text, std::string_view ending) {
  const auto follows = [&](std::size_t at) { return text.substr(0, at).ends_with(ending); };
  std::size_t from = ending.size();
#ifdef PATHS_ALIGN_AVX2
  if (match::has_avx2() && !ending.empty()) {
    from = skip_unmarked(text, from, QuotesAfter{ending}, follows);
  }
#endif
  return match::ByteSearch<0, '"'>::find(text, from, follows);
}

}  // namespace paths_align::store::json
