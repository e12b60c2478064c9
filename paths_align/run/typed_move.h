#pragma once

#include <string_view>

#include "drift/alias.h"
#include "os/file_system.h"

namespace paths_align::run {

// OLD and NEW as a user typed them. A relative path has two spellings if the shell came to the
// current folder through a link, and programs store both.
struct TypedMove {
  drift::Alias real;
  drift::Alias shown;
};

// Throws Failure.
TypedMove typed_move(os::FileSystem& fs, std::string_view old_path, std::string_view new_path);

}  // namespace paths_align::run
