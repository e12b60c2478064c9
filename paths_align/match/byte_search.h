#pragma once

#include <array>
#include <bit>
#include <boost/endian/conversion.hpp>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

// SSE2 is part of every x86-64 CPU, and wider vectors gain little here: the time goes to the bytes
// that are found. Other CPUs compare eight bytes at a time in a register.
#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#define PATHS_ALIGN_SSE2
#endif

namespace paths_align::match {

// The first is the lowest.
inline std::uint64_t eight_bytes_at(const char* bytes) {
  return boost::endian::load_little_u64(reinterpret_cast<const unsigned char*>(bytes));
}

// Most backslashes in stored prose are those of `\n`, and each costs a mispredicted branch. A
// caller that would refuse them all may let the search pass over them.
enum class NewlineEscapes : bool { offer, may_skip };

// Finds the listed bytes, and all bytes less than `Below`, 64 at a time. Needs no padding.
template <unsigned char Below, char... Bytes>
class ByteSearch {
 public:
  // The first such byte at or after `from` whose position passes `accept`, or the text's size.
  template <NewlineEscapes Newlines = NewlineEscapes::offer, typename Accept>
  static std::size_t find(std::string_view text, std::size_t from, Accept accept) {
    for (; from < text.size(); from += kBlock) {
      std::uint64_t bits = text.size() - from > kBlock ? block_bits<Newlines>(text.data() + from)
                                                       : last_bits(text, from);
      for (; bits != 0; bits &= bits - 1) {
        const std::size_t at = from + static_cast<std::size_t>(std::countr_zero(bits));
        if (accept(at)) return at;
      }
    }
    return text.size();
  }

  static std::size_t find(std::string_view text, std::size_t from) {
    return find(text, from, [](std::size_t) { return true; });
  }

  // One bit for each of 64 bytes. Public so that tests can compare it with the vector version.
  static std::uint64_t portable_bits(const char* block) {
    constexpr std::uint64_t kOnes = 0x0101010101010101;
    constexpr std::uint64_t kLow = kOnes * 0x7F;
    const auto less = [](std::uint64_t word, unsigned limit) {
      return ~(((word & kLow) + kOnes * (0x80 - limit)) | word | kLow);
    };
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < kBlock; i += 8) {
      const std::uint64_t word = eight_bytes_at(block + i);
      const std::uint64_t found = (less(word, Below) | ... | less(word ^ (kOnes * Bytes), 1));
      bits |= (((found >> 7) * 0x0102040810204080) >> 56) << i;
    }
    return bits;
  }

 private:
  static constexpr std::size_t kBlock = 64;

  static std::uint64_t last_bits(std::string_view text, std::size_t from) {
    const std::size_t left = text.size() - from;
    if (text.size() >= kBlock) {
      return block_bits(text.data() + text.size() - kBlock) >> (kBlock - left);
    }
    std::array<char, kBlock> copy{};
    std::memcpy(copy.data(), text.data() + from, left);
    return block_bits(copy.data()) & ((std::uint64_t{1} << left) - 1);
  }

  // Reads one byte more if it may skip.
  template <NewlineEscapes Newlines = NewlineEscapes::offer>
  static std::uint64_t block_bits(const char* block) {
#ifdef PATHS_ALIGN_SSE2
    const auto lane_bits = [block](std::size_t offset) {
      const __m128i lane = _mm_loadu_si128(reinterpret_cast<const __m128i*>(block + offset));
      __m128i found = _mm_setzero_si128();
      if constexpr (Below > 0) {
        found = _mm_cmpeq_epi8(_mm_subs_epu8(lane, _mm_set1_epi8(Below - 1)), found);
      }
      ((found = _mm_or_si128(found, _mm_cmpeq_epi8(lane, _mm_set1_epi8(Bytes)))), ...);
      if constexpr (Newlines == NewlineEscapes::may_skip) {
        const __m128i next = _mm_loadu_si128(reinterpret_cast<const __m128i*>(block + offset + 1));
        const __m128i escapes = _mm_and_si128(_mm_cmpeq_epi8(lane, _mm_set1_epi8('\\')),
                                              _mm_cmpeq_epi8(next, _mm_set1_epi8('n')));
        found = _mm_andnot_si128(escapes, found);
      }
      return static_cast<std::uint64_t>(_mm_movemask_epi8(found)) << offset;
    };
    return lane_bits(0) | lane_bits(16) | lane_bits(32) | lane_bits(48);
#else
    return portable_bits(block);
#endif
  }
};

}  // namespace paths_align::match
