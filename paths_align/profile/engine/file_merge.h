#pragma once

#include <string>
#include <string_view>

#include "profile/engine/planning.h"

namespace paths_align::profile {

// Whether files of this name merge by putting one text after the other.
bool is_joined(std::string_view path);
// Puts `earlier` before `own`, the text that the run makes of the file `kept`, unless it is there
// already. Returns whether it has.
bool plan_join(Planning& planning, const std::string& earlier, const std::string& own,
               const std::string& kept);

// Adds to `kept` what `other` has and it lacks. Both are JSON documents, or else databases whose
// tables have a key and a value. For any other pair it does nothing. `other` is left as it is.
void plan_file_merge(Planning& planning, const FileRule& rule, const std::string& other,
                     const std::string& kept, const match::Matcher& rules);

}  // namespace paths_align::profile
