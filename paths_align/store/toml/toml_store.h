#pragma once

#include <memory>

#include "store/store.h"

// TOML, with paths in its keys as well as in its strings.
namespace paths_align::store::toml {

bool claims(Input& input);
std::unique_ptr<Store> make_store(const Policy& policy);

}  // namespace paths_align::store::toml
