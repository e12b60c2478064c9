#pragma once

#include <vector>

#include "paths_align/report.h"

namespace paths_align::profile {

// Sums up the leftovers of single files, whose paths are relative to `top`. Those of one kind and
// remedy below one top folder become one, with the whole path of the deepest folder above them all.
std::vector<Report::Leftover> sum_up_leftovers(const std::vector<Report::Leftover>& of_files,
                                               std::string_view top);

}  // namespace paths_align::profile
