#pragma once

#include <memory>

#include "store/store.h"

// SQLite databases. They are edited in place, through SQLite.
namespace paths_align::store::sqlite {

bool claims(Input& input);
std::unique_ptr<Store> make_store(const Policy& policy);

}  // namespace paths_align::store::sqlite
