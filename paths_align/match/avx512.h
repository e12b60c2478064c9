#pragma once

#include "match/avx2.h"

// PATHS_ALIGN_AVX512 marks a function that is called only if has_avx512(). It is defined wherever
// PATHS_ALIGN_AVX2 is.
#ifdef PATHS_ALIGN_AVX2
#include <simdjson.h>

#define PATHS_ALIGN_AVX512 \
  __attribute__((target("avx2,bmi,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512vbmi2")))

namespace paths_align::match {

// Follows simdjson's choice for this CPU, which a test can set. Too slow to ask for each string.
inline bool has_avx512() { return simdjson::get_active_implementation()->name() == "icelake"; }

// As load_table().
PATHS_ALIGN_AVX512 inline __m512i load_wide_table(const std::array<std::uint8_t, 16>& table) {
  return _mm512_maskz_broadcast_i32x4(0xFFFF,
                                      _mm_loadu_si128(reinterpret_cast<const __m128i*>(&table)));
}

}  // namespace paths_align::match
#endif
