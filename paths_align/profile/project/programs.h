#pragma once

#include <string>

#include "profile/relocation.h"

namespace paths_align::profile {

// For a program or library that no toolchain claims, and that itself says enough: where it seeks
// its libraries, or which Go package it is. Returns the shell line that mends it, or nothing.
std::string command_for_program(os::FileSystem& fs, const Relocation& relocation,
                                const match::Path& file);

}  // namespace paths_align::profile
