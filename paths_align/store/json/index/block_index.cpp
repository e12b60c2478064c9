#include "store/json/index/block_index.h"

#include <simdjson.h>

#include <algorithm>
#include <cstring>

#include "match/vectors.h"
#include "store/input.h"
#include "store/json/index/stretch.h"

namespace paths_align::store::json {

#ifdef PATHS_ALIGN_AVX2

namespace {

// Each thread has an index, so a huge line of tiny strings must not make it large.
constexpr std::size_t kMostOffsets = std::size_t{1} << 18;

// The words of four chunks.
using Words = std::uint64_t __attribute__((vector_size(32)));
constexpr std::size_t kWords = sizeof(Words) / sizeof(std::uint64_t);

PATHS_ALIGN_AVX2 Words load_words(const std::uint64_t* first) {
  Words words;
  std::memcpy(&words, first, sizeof words);
  return words;
}

// Stores the words of four chunks. Returns a bit for each that is 0.
PATHS_ALIGN_AVX2 std::uint64_t store_words(Words words, std::uint64_t* first) {
  std::memcpy(first, &words, sizeof words);
  return static_cast<unsigned>(_mm256_movemask_pd(__m256d(words == 0)));
}

// Every second backslash of each row, from its first on. A borrow runs through the row and flips
// the odd bits or the even ones, depending on where it began. The method is simdjson's.
PATHS_ALIGN_AVX2 Words escape_starts(Words backslashes) {
  constexpr std::uint64_t kOdd = 0xAAAAAAAAAAAAAAAA;
  return (((backslashes << 1U | kOdd) - backslashes) ^ kOdd) & backslashes;
}

// Drops the escaped quotes and marks the unusual escapes. Whether a chunk begins in mid-escape is
// taken from the one before it alone, so it fails at a chunk that is all backslashes.
PATHS_ALIGN_AVX2 bool apply_escapes(Stretch& stretch) {
  const std::size_t chunks = stretch.chunks;
  std::size_t spare = chunks;
  for (; spare % kWords != 0; ++spare) {
    stretch.backslashes[1 + spare] = stretch.before_letters[spare] = 0;
    stretch.quotes[spare] = stretch.marks[spare] = 0;
  }
  stretch.quotes[spare] = 0;

  std::uint64_t unquoted = 0;
  std::uint64_t unmarked = 0;
  __m256i is_all_backslashes{};
  for (std::size_t i = 0; i < chunks; i += kWords) {
    const Words backslashes = load_words(&stretch.backslashes[1 + i]);
    const Words first_is_escaped = escape_starts(load_words(&stretch.backslashes[i])) >> 63U;
    const Words starts = escape_starts(backslashes & ~first_is_escaped);
    const Words quotes = load_words(&stretch.quotes[i]);
    const Words before_quotes = quotes >> 1U | load_words(&stretch.quotes[i + 1]) << 63U;
    const Words unusual = starts & ~(load_words(&stretch.before_letters[i]) | before_quotes);
    unquoted |= store_words(quotes & ~(starts << 1U | first_is_escaped), &stretch.quotes[i]) << i;
    unmarked |= store_words((load_words(&stretch.marks[i]) & ~starts) | unusual, &stretch.marks[i])
                << i;
    is_all_backslashes |= __m256i(backslashes == UINT64_MAX);
  }
  const std::uint64_t all = UINT64_MAX >> (kChunks - chunks);
  stretch.quoted = all & ~unquoted;
  stretch.marked = all & ~unmarked;
  return match::top_bits(is_all_backslashes) == 0;
}

// Enough for all that a kernel may write for one stretch.
template <typename Buffer>
typename Buffer::value_type* room_after(std::size_t used, Buffer& buffer) {
  const std::size_t size = used + (kChunks + 1) * (kChunkSize + 1);
  if (buffer.size() < size) buffer.resize(size);
  return buffer.data() + used;
}

}  // namespace

bool BlockIndex::read(std::string_view block, const match::Filter& filter) {
  if (!match::has_avx2() || block.size() > kMaxDocumentSize) return false;
  const StretchKernel& kernel = match::has_avx512() ? kAvx512Kernel : kAvx2Kernel;
  std::size_t quote_count = 0;
  std::size_t mark_count = 0;
  std::size_t non_ascii_size = 0;
  Stretch stretch;
  stretch.block = block;
  stretch.backslashes.back() = 0;
  for (; stretch.begin < block.size(); stretch.begin += kChunks * kChunkSize) {
    stretch.chunks = std::min(kChunks, (block.size() - stretch.begin - 1) / kChunkSize + 1);
    stretch.backslashes.front() = stretch.backslashes.back();
    kernel.classify(stretch, filter.vetoes());
    if (!apply_escapes(stretch)) return false;
    const ListEnds ends =
        kernel.list(stretch, {room_after(quote_count, quotes_), room_after(mark_count, marks_),
                              room_after(non_ascii_size, non_ascii_)});
    quote_count = static_cast<std::size_t>(ends.quotes - quotes_.data());
    mark_count = static_cast<std::size_t>(ends.marks - marks_.data());
    non_ascii_size = static_cast<std::size_t>(ends.non_ascii - non_ascii_.data());
    if (quote_count + mark_count > kMostOffsets) return false;
  }
  std::fill_n(room_after(quote_count, quotes_), 2, UINT32_MAX);
  *room_after(mark_count, marks_) = UINT32_MAX;
  return simdjson::validate_utf8(non_ascii_.data(), non_ascii_size);
}

#else

bool BlockIndex::read(std::string_view /*block*/, const match::Filter& /*filter*/) { return false; }

#endif

}  // namespace paths_align::store::json
