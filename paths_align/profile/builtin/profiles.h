#pragma once

#include <string_view>
#include <vector>

namespace paths_align::profile {

struct BuiltinProfile {
  std::string_view name;
  std::string_view text;
};

// Each JSON file in this folder. CMake writes the definition.
std::vector<BuiltinProfile> builtin_profiles();

}  // namespace paths_align::profile
