#pragma once

#include <cstddef>

namespace paths_align {

// XXH3_64bits_update(), twice as fast. Call it only if the CPU has AVX2.
void update_hash_with_avx2(void* state, const char* bytes, std::size_t size);

}  // namespace paths_align
