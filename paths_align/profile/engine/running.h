#pragma once

#include <vector>

#include "profile/engine/planning.h"

namespace paths_align::profile {

// The signs that the application is running at or below the move's old path. With `has_changes`,
// also those for the new path, and those that do not say on which project it runs.
std::vector<Report::Problem> signs_of_running(os::FileSystem& fs, const Installation& installation,
                                              const Move& move, bool has_changes);

}  // namespace paths_align::profile
