#pragma once

#include <memory>
#include <string_view>

#include "store/store.h"

// JSON documents, and JSON Lines.
namespace paths_align::store::json {

// Whether a file's first bytes leave no doubt that it is meant as JSON: `{"`, `["` or `[{"`, in any
// encoding, with blanks and comments anywhere. The rest may be broken.
bool starts_like_json(std::string_view head);
// Whether a whole file follows JSON's grammar, even if it is saved in a legacy code page.
bool is_document(std::string_view bytes);
std::unique_ptr<Store> make_document_store(const Policy& policy);

bool claims_lines(Input& input);
std::unique_ptr<Store> make_lines_store(const Policy& policy);

}  // namespace paths_align::store::json
