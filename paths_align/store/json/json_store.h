#pragma once

#include <memory>

#include "store/store.h"

// JSON documents, and JSON Lines.
namespace paths_align::store::json {

std::unique_ptr<Store> make_document_store(const Policy& policy);

bool claims_lines(Input& input);
std::unique_ptr<Store> make_lines_store(const Policy& policy);

}  // namespace paths_align::store::json
