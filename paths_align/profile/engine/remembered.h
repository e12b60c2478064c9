#pragma once

#include <vector>

#include "profile/engine/planning.h"

namespace paths_align::profile {

// The projects in the application's lists, and the owners of its folders. Some come twice. A file
// that cannot be read is added to `unread`.
std::vector<match::Path> remembered_projects(os::FileSystem& fs, const Installation& installation,
                                             std::vector<Report::Problem>& unread);

}  // namespace paths_align::profile
