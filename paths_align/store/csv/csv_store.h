#pragma once

#include <memory>

#include "store/store.h"

// Tables whose fields are parted by commas, semicolons or tabs, and quoted as spreadsheets do.
namespace paths_align::store::csv {

bool claims(Input& input);
std::unique_ptr<Store> make_store(const Policy& policy);

}  // namespace paths_align::store::csv
