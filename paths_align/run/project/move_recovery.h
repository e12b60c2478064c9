#pragma once

#include <functional>
#include <optional>

#include "run/project/move_run.h"

namespace paths_align::run {

// Deals with each run that was cut short and concerns one of the command's folders. Another
// project's is only warned of: a journal is no licence to rename its folder weeks later.
//
// What the run had half done is taken back. If the project is where the run was taking it, or
// `repeated` asks for that move again, `perform` gets it to plan again under its own number. Any
// other is undone, and `perform` gets the move to wherever the project is now.
void recover(UserRuns& runs, const std::optional<profile::Move>& repeated,
             const std::function<void(Errand)>& perform);

// Finishes the undo of this run, or a part of it that was cut short. Returns false if the run is no
// such thing.
bool finish_undo(UserRuns& runs, const UserRun& run);

// Returns whether there was one.
bool finish_owed_repair(UserRuns& runs);

void warn_of_interrupted(UserRuns& runs, const UserRun& run);

}  // namespace paths_align::run
