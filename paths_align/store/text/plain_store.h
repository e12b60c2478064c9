#pragma once

#include <memory>

#include "store/store.h"

// Text of no known syntax: documents, logs, and all that no other store reads.
namespace paths_align::store::text {

// Names that are never JSON, whatever their first character.
bool claims_plain(Input& input);
std::unique_ptr<Store> make_plain_store(const Policy& policy);

}  // namespace paths_align::store::text
