#pragma once

#include <memory>

#include "store/store.h"

// The programs that pip puts into `Scripts` on Windows. Each is a small executable, then a `#!`
// line, then a zip archive. Both ends find their parts by counting from the end of the file, so
// the line may change its length. It is the one binary file that we edit.
namespace paths_align::store::launcher {

bool claims(Input& input);
std::unique_ptr<Store> make_store(const Policy& policy);

}  // namespace paths_align::store::launcher
