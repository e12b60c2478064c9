#pragma once

#include <optional>

#include "run/project/user_runs.h"
#include "run/run.h"

namespace paths_align::run {

// Learns from the disk how far a run that was cut short had come, and writes that down. Changes
// nothing of the user's.
void settle(UserRuns& runs, UserRun& run);

// The locks of the applications that the run has changed. Throws Failure if `must_rest` and one of
// them is running.
profile::Locks hold_applications(UserRuns& runs, const MoveIntent& intent, bool must_rest);

// Takes back a run, finished or not, or finishes an undo that was cut short. Throws Failure, with
// nothing changed, if that is not safe now.
void undo_move(UserRuns& runs, UserRun run);

// An application that has run since has saved its files anew, so undo could not restore them. Its
// profile repairs them instead, in a second run that cannot itself be undone. A memory.json that is
// not empty means that this is still to do.
void repair_after_undo(UserRuns& runs, MoveIntent intent,
                       std::optional<Run::Interrupted> interrupted = {});

}  // namespace paths_align::run
