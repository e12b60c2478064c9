#pragma once

#include <optional>
#include <string>
#include <vector>

// Asks another program a question. Only POSIX has these.
namespace paths_align::os {

// The home folder of the user's account, whatever HOME says.
std::optional<std::string> account_home();

// What the program prints. The first word is its absolute path. Throws os::Error if it cannot be
// started, or takes more than a few seconds.
std::string output_of(const std::vector<std::string>& command);

}  // namespace paths_align::os
