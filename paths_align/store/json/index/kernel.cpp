// Highway compiles this file once for each kind of vector. Only its headers are used.
#include "store/json/index/block_index.h"

#include <algorithm>
#include <bit>

#include "match/ascii.h"
#include "match/vectors.h"

#if defined(PATHS_ALIGN_AVX2) || (defined(__aarch64__) && defined(__AARCH64EL__))
#ifdef PATHS_ALIGN_AVX2
#define HWY_WANT_AVX3_DL
#define HWY_DISABLED_TARGETS (~(HWY_AVX2 | HWY_AVX3_DL | HWY_SCALAR | HWY_EMU128))
#else
#define HWY_COMPILE_ONLY_STATIC  // every such CPU has NEON
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#endif
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "store/json/index/kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#if HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
HWY_BEFORE_NAMESPACE();
#if HWY_ARCH_X86 && !defined(__clang__)
#pragma GCC target("lzcnt")  // every CPU with AVX2 has it, and AMD's are slow without
#endif
namespace paths_align::store::json::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<std::uint8_t> kBytes;
constexpr hn::ScalableTag<std::int8_t> kSignedBytes;
constexpr hn::ScalableTag<std::uint64_t> kWords;
constexpr std::size_t kWidth = hn::MaxLanes(kBytes);
using Bytes = hn::Vec<decltype(kBytes)>;
using Words = hn::Vec<decltype(kWords)>;

// Each byte stands at the index of its own low four bits, so it alone looks itself up.
alignas(16) constexpr std::array<std::uint8_t, 16> kLetters{1, 0, 'r', 0, 't',  0, 'f', 0,
                                                            0, 0, 0,   0, '\\', 0, 'n', '/'};
alignas(16) constexpr std::array<std::uint8_t, 16> kHitStarts{1, 0, 0, 0, 0,    '%', 0, 0,
                                                              0, 0, 0, 0, '\\', 0,   0, '/'};

// The part of a block that is worked on at a time. Each chunk becomes words with a bit for each
// byte, and only the few chunks that have a bit left are visited again.
struct alignas(kChunkSize) Stretch {
  std::array<std::uint64_t, kChunks> marks;
  std::array<std::uint64_t, kChunks> before_letters;   // those of short escapes
  std::array<std::uint64_t, kChunks + 7> quotes;       // a 0 follows, and room that aligns the next
  std::array<std::uint64_t, 1 + kChunks> backslashes;  // the first is of the chunk before
  std::size_t chunks = 0;
  // A bit for each chunk whose word is not 0.
  std::uint64_t quoted = 0;
  std::uint64_t marked = 0;
};

HWY_INLINE Bytes load(const char* bytes) {
  return hn::LoadU(kBytes, reinterpret_cast<const std::uint8_t*>(bytes));
}

// By the low four bits of each byte, but 0 for a byte beyond ASCII. x86 does just that by itself.
HWY_INLINE Bytes look_up(Bytes table, Bytes lanes) {
  return hn::TableLookupBytesOr0(table, HWY_ARCH_X86 ? lanes : lanes & hn::Set(kBytes, 0x8F));
}

template <typename Tag>
HWY_INLINE std::uint64_t bits_of(Tag tag, hn::Mask<Tag> mask) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(tag, mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

// Bytes beyond ASCII are negative.
HWY_INLINE hn::Mask<decltype(kBytes)> is_below(Bytes lanes, std::int8_t limit) {
  return hn::RebindMask(kBytes, hn::BitCast(kSignedBytes, lanes) < hn::Set(kSignedBytes, limit));
}

// Sets the four words of each chunk, with no regard to escapes. Marks every byte beyond ASCII.
HWY_INLINE void classify(const char* first, const match::Filter::Vetoes& tables, Stretch& stretch) {
  alignas(16) const match::Filter::Vetoes aligned = tables;
  const Bytes letters = hn::LoadDup128(kBytes, kLetters.data());
  const Bytes hit_starts = hn::LoadDup128(kBytes, kHitStarts.data());
  const Bytes first_vetoes = hn::LoadDup128(kBytes, aligned[0].data());
  const Bytes second_vetoes = hn::LoadDup128(kBytes, aligned[1].data());
  const std::size_t size = stretch.chunks * kChunkSize / 8;
#pragma GCC unroll 4
  for (std::size_t at = 0; at < size; at += kWidth / 8) {
    const auto bits = [at](std::uint64_t* words) {
      return reinterpret_cast<std::uint8_t*>(words) + at;
    };
    const Bytes lanes = load(first + 8 * at);
    const Bytes next = load(first + 8 * at + 1);
    const Bytes vetoes =
        look_up(first_vetoes, next) | look_up(second_vetoes, load(first + 8 * at + 2));
    const auto may_be_hit = hn::AndNot(vetoes, look_up(hit_starts, lanes)) == lanes;
    hn::StoreMaskBits(kBytes, lanes == hn::Set(kBytes, '\\'), bits(&stretch.backslashes[1]));
    hn::StoreMaskBits(kBytes, lanes == hn::Set(kBytes, '"'), bits(stretch.quotes.data()));
    hn::StoreMaskBits(kBytes, look_up(letters, next) == next, bits(stretch.before_letters.data()));
    hn::StoreMaskBits(kBytes, hn::Or(may_be_hit, is_below(lanes, ' ')), bits(stretch.marks.data()));
  }
}

// Every second backslash of each row, from its first on. A borrow runs through the row and flips
// the odd bits or the even ones, depending on where it began. The method is simdjson's.
HWY_INLINE Words escape_starts(Words backslashes) {
  const Words odd = hn::Set(kWords, 0xAAAAAAAAAAAAAAAA);
  return (((hn::ShiftLeft<1>(backslashes) | odd) - backslashes) ^ odd) & backslashes;
}

// Returns a bit for each word that is not 0.
HWY_INLINE std::uint64_t store_words(Words words, std::uint64_t* first) {
  hn::StoreU(words, kWords, first);
  return bits_of(kWords, hn::Not(words == hn::Zero(kWords)));
}

// Drops the escaped quotes and marks the unusual escapes. Whether a chunk begins in mid-escape is
// taken from the one before it alone, so it fails at a chunk that is all backslashes.
HWY_INLINE bool apply_escapes(Stretch& stretch) {
  constexpr std::size_t kStep = hn::MaxLanes(kWords);
  std::size_t end = stretch.chunks;
  for (; end % kStep != 0; ++end) {
    stretch.backslashes[1 + end] = stretch.before_letters[end] = 0;
    stretch.quotes[end] = stretch.marks[end] = 0;
  }
  stretch.quotes[end] = 0;

  std::uint64_t quoted = 0;
  std::uint64_t marked = 0;
  auto is_all_backslashes = hn::FirstN(kWords, 0);
  for (std::size_t i = 0; i < end; i += kStep) {
    const Words backslashes = hn::LoadU(kWords, &stretch.backslashes[1 + i]);
    const Words first_is_escaped =
        hn::ShiftRight<63>(escape_starts(hn::LoadU(kWords, &stretch.backslashes[i])));
    const Words starts = escape_starts(hn::AndNot(first_is_escaped, backslashes));
    const Words quotes = hn::LoadU(kWords, &stretch.quotes[i]);
    const Words before_quotes =
        hn::ShiftRight<1>(quotes) | hn::ShiftLeft<63>(hn::LoadU(kWords, &stretch.quotes[i + 1]));
    const Words unusual =
        hn::AndNot(hn::LoadU(kWords, &stretch.before_letters[i]) | before_quotes, starts);
    const Words escaped = hn::ShiftLeft<1>(starts) | first_is_escaped;
    const Words marks = hn::AndNot(starts, hn::LoadU(kWords, &stretch.marks[i])) | unusual;
    quoted |= store_words(hn::AndNot(escaped, quotes), &stretch.quotes[i]) << i;
    marked |= store_words(marks, &stretch.marks[i]) << i;
    is_all_backslashes = hn::Or(is_all_backslashes, backslashes == hn::Set(kWords, UINT64_MAX));
  }
  stretch.quoted = quoted;
  stretch.marked = marked;
  return hn::AllFalse(kWords, is_all_backslashes);
}

#if HWY_TARGET == HWY_AVX3_DL
// These CPUs can pack the chosen bytes of a chunk together in one step.
HWY_INLINE Bytes pack(Bytes lanes, std::uint64_t bits) {
  return hn::Compress(lanes, hn::LoadMaskBits(kBytes, reinterpret_cast<std::uint8_t*>(&bits)));
}

template <int /*Step*/>
HWY_INLINE std::uint32_t* list_bits(std::uint64_t bits, std::size_t begin, std::uint32_t* offsets) {
  constexpr hn::ScalableTag<std::uint32_t> kOffsets;
  std::uint32_t* const end = offsets + std::popcount(bits);
  const auto base = hn::Set(kOffsets, static_cast<std::uint32_t>(begin));
  for (;;) {
    const auto places = hn::LowerHalf(hn::LowerHalf(pack(hn::Iota(kBytes, 0), bits)));
    hn::StoreU(hn::PromoteTo(kOffsets, places) + base, kOffsets, offsets);
    offsets += hn::MaxLanes(kOffsets);
    if (offsets >= end) return end;
    for (std::size_t i = 0; i < hn::MaxLanes(kOffsets); ++i) bits &= bits - 1;
  }
}

// Copies the bytes beyond ASCII, and the one after each row of them. `size` are left in the block.
HWY_INLINE char* copy_bytes(const char* bytes, std::uint64_t bits, std::size_t size, char* copy) {
  const std::uint64_t chosen =
      (bits | bits << 1U) & (size < kChunkSize ? (1ULL << size) - 1 : ~0ULL);
  hn::StoreU(pack(load(bytes), chosen), kBytes, reinterpret_cast<std::uint8_t*>(copy));
  copy += std::popcount(chosen);
  *copy = ' ';  // kept if a row ends with the chunk
  return copy + (bits >> 63U & (match::is_ascii(bytes[kChunkSize]) ? 1U : 0U));
}
#else
// Writes the offset of each bit, `Step` of them at a time, and returns their end.
template <int Step>
HWY_INLINE std::uint32_t* list_bits(std::uint64_t bits, std::size_t begin, std::uint32_t* offsets) {
  std::uint32_t* const end = offsets + std::popcount(bits);
  do {
#pragma GCC unroll 16
    for (int i = 0; i < Step; ++i) {
      *offsets++ =
          static_cast<std::uint32_t>(begin) + static_cast<std::uint32_t>(std::countr_zero(bits));
      bits &= bits - 1;
    }
  } while (bits != 0);
  return end;
}

// Copies from the first byte beyond ASCII to the one after the last. If that is not ASCII either,
// the next chunk brings it along. `size` are left in the block.
HWY_INLINE char* copy_bytes(const char* bytes, std::uint64_t bits, std::size_t size, char* copy) {
  // With no such byte it copies nothing. A branch for that would often be mispredicted.
  auto last = static_cast<std::size_t>(std::bit_width(bits));
  last = std::min(last + (match::is_ascii(bytes[last]) ? 1 : 0), size);
  const std::size_t first = std::min(static_cast<std::size_t>(std::countr_zero(bits)), last);
  for (std::size_t at = 0; at < kChunkSize; at += kWidth)
    hn::StoreU(load(bytes + first + at), kBytes, reinterpret_cast<std::uint8_t*>(copy + at));
  copy[kChunkSize] = bytes[first + kChunkSize];
  return copy + (last - first);
}
#endif

// Lists the quotes and the marks, but copies the bytes beyond ASCII instead.
HWY_INLINE ListEnds list(std::string_view block, std::size_t stretch_begin, const Stretch& stretch,
                         ListEnds room) {
  auto [quotes, marks, copy] = room;
  for (std::uint64_t chunks = stretch.quoted; chunks != 0; chunks &= chunks - 1) {
    const auto chunk = static_cast<std::size_t>(std::countr_zero(chunks));
    quotes = list_bits<8>(stretch.quotes[chunk], stretch_begin + chunk * kChunkSize, quotes);
  }
  for (std::uint64_t chunks = stretch.marked; chunks != 0; chunks &= chunks - 1) {
    const auto chunk = static_cast<std::size_t>(std::countr_zero(chunks));
    const std::size_t begin = stretch_begin + chunk * kChunkSize;
    const char* const bytes = block.data() + begin;
    std::uint64_t non_ascii = 0;
    for (std::size_t at = 0; at < kChunkSize; at += kWidth)
      non_ascii |= bits_of(kBytes, is_below(load(bytes + at), 0)) << at;
    copy = copy_bytes(bytes, non_ascii, block.size() - begin, copy);
    marks = list_bits<2>(stretch.marks[chunk] & ~non_ascii, begin, marks);
  }
  return {quotes, marks, copy};
}

bool index_stretch(StretchJob& job) {
  Stretch stretch;
  stretch.chunks = std::min(kChunks, (job.block.size() - job.begin - 1) / kChunkSize + 1);
  stretch.backslashes.front() = job.last_backslashes;
  classify(job.block.data() + job.begin, job.vetoes, stretch);
  job.last_backslashes = stretch.backslashes[stretch.chunks];
  if (!apply_escapes(stretch)) return false;
  job.ends = list(job.block, job.begin, stretch, job.ends);
  return true;
}

}  // namespace
}  // namespace paths_align::store::json::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
#endif

#if !defined(HWY_ONCE) || HWY_ONCE
namespace paths_align::store::json {

Kernel* kernel_for_this_cpu() {
#if defined(PATHS_ALIGN_AVX2)
  if ((HWY_TARGETS & HWY_AVX3_DL) != 0 && match::has_avx512())
    return HWY_CHOOSE_AVX3_DL(index_stretch);
  return match::has_avx2() ? HWY_CHOOSE_AVX2(index_stretch) : nullptr;
#elif defined(HWY_ONCE)
  return HWY_STATIC_DISPATCH(index_stretch);
#else
  return nullptr;
#endif
}

}  // namespace paths_align::store::json
#endif
