#pragma once

#include <memory>

#include "store/store.h"

// Git's configuration files. Its other files that name a path are plain text.
namespace paths_align::store::git {

bool claims(Input& input);
std::unique_ptr<Store> make_store(const Policy& policy);

}  // namespace paths_align::store::git
