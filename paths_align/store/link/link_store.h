#pragma once

#include <memory>

#include "store/store.h"

// Symbolic links with an absolute target.
namespace paths_align::store::link {

bool claims(Input& input);
std::unique_ptr<Store> make_store(const Policy& policy);

}  // namespace paths_align::store::link
