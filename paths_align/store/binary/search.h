#pragma once

#include "match/matcher.h"
#include "store/input.h"

namespace paths_align::store::binary {

// Whether the bytes spell a path that the rules would move, in UTF-8 or in UTF-16. Streams.
bool holds_old_path(Input& input, const match::Matcher& rules);

}  // namespace paths_align::store::binary
