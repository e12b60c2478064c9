#pragma once

#include <string>

#include "run/run.h"

// --move: the rename of the project's own folder. The two functions throw Failure to refuse it.
namespace paths_align::run {

// What can be told before any file is read. `state_folder` is the user's.
void require_renamable(os::FileSystem& fs, const profile::Move& move,
                       const std::string& state_folder);
// It is planned last of all, with the folders above the new name.
void plan_rename(Run& run, const profile::Move& move);

// Before the undo of a run that made this move. Paths must not go back unless the folder can.
void require_way_back(os::FileSystem& fs, const profile::Move& move);

}  // namespace paths_align::run
