#pragma once

#include <cstddef>
#include <string_view>

#include "match/boundary.h"
#include "match/finding.h"
#include "match/spelling.h"

namespace paths_align::match {

// Whether a match may end at `end`, or the name there goes on. `longer_name` is certain; any other
// reason is a doubt. A default Start stands for prose. docs/matching.md has the rules in words.
NearMiss judge_end(std::string_view text, std::size_t end, const Spelling& spelling,
                   const Start& start);

}  // namespace paths_align::match
