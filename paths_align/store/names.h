#pragma once

#include <initializer_list>
#include <string_view>

#include "store/input.h"

// What a file's name says about its kind. Letter case never counts.
namespace paths_align::store {

// Each pattern is a whole name, or has one `*` at its start or its end.
bool is_named(const Input& input, std::initializer_list<std::string_view> patterns);

// The same for any name, and patterns with spaces between them.
bool fits_any(std::string_view name, std::string_view patterns);

// Whether a folder of this name lies anywhere above the file.
bool is_below(const Input& input, std::string_view folder);

}  // namespace paths_align::store
