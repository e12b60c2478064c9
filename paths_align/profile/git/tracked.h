#pragma once

#include <string>
#include <vector>

#include "os/file_system.h"

namespace paths_align::profile {

// Those of these absolute paths that git tracks. It reads the index and does not start git, since
// a repository's configuration can name programs for git to run.
std::vector<std::string> tracked_by_git(os::FileSystem& fs, const std::vector<std::string>& files);

}  // namespace paths_align::profile
