#pragma once

#include <string>
#include <vector>

#include "match/matcher.h"
#include "run/workspace/session.h"

namespace paths_align::doctor_detail {

// Adds a note on the files among `keys` that mention the root, or one of its earlier places.
void note_unselected(const run::Session& session, const std::vector<std::string>& keys,
                     const match::Stage& drift);

}  // namespace paths_align::doctor_detail
