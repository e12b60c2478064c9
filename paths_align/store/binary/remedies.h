#pragma once

#include <optional>
#include <string>

#include "store/input.h"
#include "store/outcome.h"

// What made a file, going by its name and its neighbours, and so what can make it again.
namespace paths_align::store::binary {

Leftover leftover_for(const Input& input);

// If the file lies in a CMake build: that folder as a word of a command, relative to its sources.
std::optional<std::string> cmake_build_folder(const Input& input);

}  // namespace paths_align::store::binary
