#pragma once

#include "profile/engine/planning.h"

namespace paths_align::profile {

// Plans files that serve all of an application's projects, such as its settings.
void plan_shared_files(Planning& planning, const FileRule& rule);

}  // namespace paths_align::profile
