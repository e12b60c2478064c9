#pragma once

#include "os/file_system.h"
#include "paths_align/paths_align.h"

namespace paths_align::doctor_detail {

// The doctor with profiles: the projects that applications remember and that are gone.
Report find_lost_projects(os::FileSystem& fs, const Options& options);

}  // namespace paths_align::doctor_detail
