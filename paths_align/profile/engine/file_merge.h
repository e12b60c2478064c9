#pragma once

#include <string>

#include "profile/engine/planning.h"

namespace paths_align::profile {

// Adds to `kept` what `other` has and it lacks. Both are JSON documents, or else databases whose
// tables have a key and a value. For any other pair it does nothing. `other` is left as it is.
void plan_file_merge(Planning& planning, const FileRule& rule, const std::string& other,
                     const std::string& kept, const match::Matcher& rules);

}  // namespace paths_align::profile
