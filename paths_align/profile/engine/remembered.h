#pragma once

#include <vector>

#include "profile/engine/planning.h"

namespace paths_align::profile {

// Some projects come twice. A file that cannot be read is added to `unread`.

// Those in the application's lists.
std::vector<match::Path> listed_projects(os::FileSystem& fs, const Installation& installation,
                                         std::vector<Report::Problem>& unread);
// Those, and the owners of its folders.
std::vector<match::Path> remembered_projects(os::FileSystem& fs, const Installation& installation,
                                             std::vector<Report::Problem>& unread);

}  // namespace paths_align::profile
