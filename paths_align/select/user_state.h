#pragma once

#include <optional>
#include <string>
#include <vector>

#include "os/file_system.h"

namespace paths_align::selection {

// The folder for what belongs to the user and to no one workspace. It need not exist. Nothing if
// the environment names no place for it.
std::optional<std::string> user_state_folder();
// The same, but throws Failure if there is no place for it.
std::string require_user_state_folder();
// Also makes it, and the folders above it.
std::string make_user_state_folder(os::FileSystem& fs);

// The JSON files in a folder of the user's configuration, such as `profiles`, in order.
std::vector<std::string> users_definitions(os::FileSystem& fs, const std::string& folder);

}  // namespace paths_align::selection
