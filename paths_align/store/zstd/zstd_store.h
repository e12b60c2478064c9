#pragma once

#include <memory>

#include "store/store.h"

// JSON Lines that are compressed with Zstandard.
namespace paths_align::store::zstd {

bool claims(Input& input);
std::unique_ptr<Store> make_store(const Policy& policy);

}  // namespace paths_align::store::zstd
