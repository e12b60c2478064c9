#pragma once

#include <vector>

#include "paths_align/report.h"

namespace paths_align::profile {

// Sums up the leftovers of single files, whose paths are relative to the project. Those of one kind
// and remedy below one top folder become one, named by the deepest folder that holds them all.
std::vector<Report::Leftover> sum_up_leftovers(const std::vector<Report::Leftover>& of_files);
std::vector<Report::Kept> sum_up_kept(const std::vector<Report::Kept>& of_files);

}  // namespace paths_align::profile
