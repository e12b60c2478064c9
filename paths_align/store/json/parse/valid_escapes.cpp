#include "store/json/parse/valid_escapes.h"

#include <algorithm>

#include "match/vector_search.h"
#include "store/json_string.h"

namespace paths_align::store::json {
namespace {

#ifdef PATHS_ALIGN_AVX2

using match::lanes_equal;
using match::load_lanes;

// Marks the backslashes that none of the common escape letters follows, but not the second of a
// pair, which Windows paths are full of. Reads two bytes back.
struct UnusualEscapes {
  PATHS_ALIGN_AVX2 __m256i operator()(const char* bytes) const {
    // Each letter stands at the index of its own low four bits, so it alone looks itself up.
    const __m256i letters =
        match::load_table({1, 0, '"', 0, 't', 0, 'f', 0, 0, 0, 0, 0, '\\', 0, 'n', '/'});
    const __m256i next = load_lanes(bytes + 1);
    const __m256i is_usual = _mm256_or_si256(
        _mm256_cmpeq_epi8(_mm256_shuffle_epi8(letters, next), next), lanes_equal(bytes + 1, 'r'));
    const __m256i is_second =
        _mm256_andnot_si256(lanes_equal(bytes - 2, '\\'), lanes_equal(bytes - 1, '\\'));
    return _mm256_andnot_si256(_mm256_or_si256(is_usual, is_second), lanes_equal(bytes, '\\'));
  }
};

#endif

}  // namespace

bool has_valid_escapes(std::string_view text) {
  const auto is_invalid = [text](std::size_t at) { return begins_invalid_escape(text, at); };
  std::size_t from = 0;
#ifdef PATHS_ALIGN_AVX2
  constexpr std::size_t kReadsBack = 2;
  if (match::has_avx2() && text.substr(0, kReadsBack).find('\\') == std::string_view::npos)
    from =
        match::skip_unmarked(text, std::min(kReadsBack, text.size()), UnusualEscapes{}, is_invalid);
#endif
  using Search = match::ByteSearch<0, '\\'>;
  return Search::find<match::NewlineEscapes::may_skip>(text, from, is_invalid) == text.size();
}

}  // namespace paths_align::store::json
