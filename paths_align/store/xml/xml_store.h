#pragma once

#include <memory>

#include "store/store.h"

// XML, with paths in attributes, in text and in CDATA sections.
namespace paths_align::store::xml {

bool claims(Input& input);
std::unique_ptr<Store> make_store(const Policy& policy);

}  // namespace paths_align::store::xml
