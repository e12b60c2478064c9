#pragma once

#include <memory>

#include "store/store.h"

// YAML, with paths in keys and in scalars of every style.
namespace paths_align::store::yaml {

bool claims(Input& input);
std::unique_ptr<Store> make_store(const Policy& policy);

}  // namespace paths_align::store::yaml
