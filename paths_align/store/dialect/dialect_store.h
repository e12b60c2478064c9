#pragma once

#include <memory>

#include "store/store.h"

namespace paths_align::store::dialect {

// For the dialects that are not JSON.
bool claims(const Input& input);
std::unique_ptr<Store> make_store(const Policy& policy);

}  // namespace paths_align::store::dialect
