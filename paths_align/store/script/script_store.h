#pragma once

#include <memory>

#include "store/store.h"

// Programs as text, whose paths must be quoted so that they still run: shell scripts, `.env`,
// batch, PowerShell and Python files, and whatever starts with `#!`.
namespace paths_align::store::script {

bool claims(Input& input);
std::unique_ptr<Store> make_store(const Policy& policy);

}  // namespace paths_align::store::script
