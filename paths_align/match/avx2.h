#pragma once

// PATHS_ALIGN_AVX2 marks a function that may use AVX2, and that is called only if has_avx2(). It is
// not defined where such code cannot be built. GCC for Windows is one such place: it does not align
// the stack for 32-byte vectors (GCC bug 54412).
#if defined(__x86_64__) && (defined(__clang__) || (defined(__GNUC__) && !defined(_WIN32)))
#include <immintrin.h>
#define PATHS_ALIGN_AVX2 __attribute__((target("avx2")))

namespace paths_align::match {

bool has_avx2();

PATHS_ALIGN_AVX2 inline __m256i load_lanes(const char* bytes) {
  return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes));
}

}  // namespace paths_align::match
#endif
