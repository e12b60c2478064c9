#pragma once

#include <string>

#include "run/sources/sources.h"

namespace paths_align::run {

// The records of where each project under the folder was last seen, and of what it has missed. Like
// a workspace's memory, they follow after the files and go back before them.
void plan_project_records(Moving& moving);

// How the records of the project at `relative` below the moved folder are to change. A copy gets a
// number of its own.
MoveIntent::Project plan_records(os::FileSystem& fs, const profile::Move& move,
                                 const std::string& relative);

// Before an undo, with the folder at `here`.
void take_back_records(UserRuns& runs, const MoveIntent& intent, const match::Path& here);

}  // namespace paths_align::run
