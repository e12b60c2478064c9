#pragma once

#include <memory>

#include "store/store.h"

// A file's first bytes may say UTF-16 of more than is so: a shell appends UTF-8 to PowerShell's
// log, and binary data starts with anything.
namespace paths_align::store::detect {

bool starts_as_wide_text(const Input& input);
// Reads as `store` does, and also reports an old path in UTF-8, which that would not see.
std::unique_ptr<Store> make_wide_store(Store& store);

}  // namespace paths_align::store::detect
