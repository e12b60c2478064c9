#pragma once

#include <optional>

#include "match/matcher.h"
#include "os/file_system.h"

// When a root moves from /a to /a/workspace, or back, and holds a `workspace` of its own, the text
// `/a/workspace/x` may be from before the move or after it. Only the disk can tell which.
namespace paths_align::drift {

// The path that has two meanings, if this is such a move.
std::optional<match::Path> ambiguous_folder(os::FileSystem& fs, const match::Rule& move);

// Rules for each name that exists under only one of the two meanings. They go with `move`.
match::Stage rules_for_nested_move(os::FileSystem& fs, const match::Rule& move);

}  // namespace paths_align::drift
