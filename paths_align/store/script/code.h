#pragma once

#include <cstddef>
#include <memory>

#include "store/store.h"
#include "store/text/editor.h"

// Source code of a language that is not read here. It is plain text, but that a quotation mark in
// the new path would end the string around it. Nearly all languages escape that with a backslash.
namespace paths_align::store::script {

bool claims_code(Input& input);
std::unique_ptr<Store> make_code_store(const Policy& policy);

void edit_code(text::Editor& editor, std::size_t begin, std::size_t end);

}  // namespace paths_align::store::script
