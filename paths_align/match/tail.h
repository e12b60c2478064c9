#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "match/boundary.h"
#include "match/finding.h"
#include "match/spelling.h"

// The rest of a path after its match, for moves between Windows and POSIX.
namespace paths_align::match {

// The edits that turn the separators from `at` to the path's end into those of the other OS.
std::vector<Edit> convert_tail(std::string_view text, std::size_t at, const Spelling& spelling,
                               const Start& start);

}  // namespace paths_align::match
