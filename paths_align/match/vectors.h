#pragma once

// PATHS_ALIGN_AVX2 marks a function that may use AVX2, and that is called only if has_avx2(). It is
// not defined where such code cannot be built. GCC for Windows needs the assembler's help for it:
// see cmake/Compiler.cmake.
#if defined(__x86_64__) && (defined(__clang__) || (defined(__GNUC__) && !defined(_WIN32)) || \
                            defined(PATHS_ALIGN_UNALIGNED_VECTOR_MOVES))
#include <immintrin.h>

#include <array>
#include <cstdint>
#define PATHS_ALIGN_AVX2 __attribute__((target("avx2,bmi,lzcnt,popcnt")))
// Likewise, only if has_avx512().
#define PATHS_ALIGN_AVX512 \
  __attribute__((target("avx2,bmi,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512vbmi2")))

namespace paths_align::match {

bool has_avx2();

PATHS_ALIGN_AVX2 inline __m256i load_lanes(const char* bytes) {
  return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes));
}

PATHS_ALIGN_AVX2 inline std::uint32_t top_bits(__m256i lanes) {
  return static_cast<std::uint32_t>(_mm256_movemask_epi8(lanes));
}

// For _mm256_shuffle_epi8, which looks up each half of a vector in its own half of the table.
PATHS_ALIGN_AVX2 inline __m256i load_table(const std::array<std::uint8_t, 16>& table) {
  return _mm256_broadcastsi128_si256(_mm_loadu_si128(reinterpret_cast<const __m128i*>(&table)));
}

// Follows simdjson's choice for this CPU, which a test can set. Too slow to ask for each string.
bool has_avx512();

// As load_table().
PATHS_ALIGN_AVX512 inline __m512i load_wide_table(const std::array<std::uint8_t, 16>& table) {
  return _mm512_maskz_broadcast_i32x4(0xFFFF,
                                      _mm_loadu_si128(reinterpret_cast<const __m128i*>(&table)));
}

}  // namespace paths_align::match
#endif
