#pragma once

#include <optional>
#include <string>

namespace paths_align::selection {

// The folder for what belongs to the user and to no one workspace. It need not exist. Nothing if
// the environment names no place for it.
std::optional<std::string> user_state_folder();

}  // namespace paths_align::selection
