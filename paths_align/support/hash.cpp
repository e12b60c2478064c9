#include "support/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "match/vectors.h"
#include "support/hash_avx2.h"

namespace paths_align {

Hash hash_of(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

struct Hasher::State {
  XXH3_state_t value;
};

Hasher::Hasher() : state_(std::make_unique<State>()) { XXH3_64bits_reset(&state_->value); }
Hasher::Hasher(Hasher&&) noexcept = default;
Hasher::~Hasher() = default;

void Hasher::add(std::string_view bytes) {
#if defined(PATHS_ALIGN_AVX2) && defined(PATHS_ALIGN_AVX2_HASH)
  if (match::has_avx2()) return update_hash_with_avx2(&state_->value, bytes.data(), bytes.size());
#endif
  XXH3_64bits_update(&state_->value, bytes.data(), bytes.size());
}

Hash Hasher::result() const { return XXH3_64bits_digest(&state_->value); }

}  // namespace paths_align
