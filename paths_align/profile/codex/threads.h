#pragma once

#include <vector>

#include "profile/engine/planning.h"

// Codex addresses the lines of its logs by byte offset, from its database and from other logs. A
// path of another length shifts them, which no data in a profile can express.
namespace paths_align::profile::codex {

// Plans the rollouts of the project, those of their forks in any project, and every offset into
// them. Returns the threads concerned.
std::set<std::string> plan_threads(Planning& planning);
// The threads that have run on either side of the move, without planning anything.
std::set<std::string> threads_around(os::FileSystem& fs, const Installation& installation,
                                     const Move& move);
// A problem for each of these threads that Codex has open.
std::vector<Report::Problem> open_threads(os::FileSystem& fs, const Installation& installation,
                                          const std::set<std::string>& threads);

}  // namespace paths_align::profile::codex
