// Compiled for AVX2. It must use no inline function that other files use too, or the linker could
// give them this file's copy.
#include "support/hash_avx2.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace paths_align {

void update_hash_with_avx2(void* state, const char* bytes, std::size_t size) {
  XXH3_64bits_update(static_cast<XXH3_state_t*>(state), bytes, size);
}

}  // namespace paths_align
