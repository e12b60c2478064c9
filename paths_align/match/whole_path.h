#pragma once

#include <optional>

#include "match/matcher.h"
#include "match/path.h"

namespace paths_align::match {

// Where the rules take a path that stands alone, such as a link's target or the folder that a name
// is derived from. Nothing if it stays. Stored text with the same path gets the same answer.
std::optional<Path> moved(const Matcher& rules, const Path& path);

}  // namespace paths_align::match
