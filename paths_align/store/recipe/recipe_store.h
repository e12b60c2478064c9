#pragma once

#include <memory>

#include "store/store.h"

// The files that tell a build what to do: CMake's cache and scripts, Makefiles and Ninja files.
namespace paths_align::store::recipe {

bool claims(Input& input);
std::unique_ptr<Store> make_store(const Policy& policy);

}  // namespace paths_align::store::recipe
