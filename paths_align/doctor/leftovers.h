#pragma once

#include <string>
#include <vector>
#include "drift/memory.h"
#include "match/matcher.h"
#include "run/workspace/session.h"

namespace paths_align::doctor_detail {

// Looks under the whole root, and adds to the report all that still names an earlier root.
// paths_align by itself applies `drift` to the files in `selected`.
void report_leftovers(const run::Session& session, const drift::Memory& memory,
                      const match::Stage& drift, const selection::Found& selected);

// Adds a note on the files among `keys` that mention the root, or one of its earlier places.
void note_unselected(const run::Session& session, const std::vector<std::string>& keys,
                     const match::Stage& drift);

}  // namespace paths_align::doctor_detail
