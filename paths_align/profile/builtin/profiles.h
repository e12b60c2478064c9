#pragma once

#include <string_view>
#include <vector>

namespace paths_align::profile {

// The text of each JSON file in this folder. CMake writes the definition.
std::vector<std::string_view> builtin_profiles();

}  // namespace paths_align::profile
