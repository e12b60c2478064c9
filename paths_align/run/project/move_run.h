#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "run/project/user_runs.h"
#include "run/run.h"
#include "run/workspace/session.h"

namespace paths_align::run {

// The names of the chosen profiles that apply here. No names choose them all. Throws Failure, of
// this kind, for a name that no profile has.
std::vector<std::string> choose_profiles(UserRuns& runs, const std::vector<std::string>& names,
                                         ProblemKind failure_kind);
// Those that the options choose.
std::vector<std::string> choose_profiles(UserRuns& runs);

// One run with profiles that is yet to be made.
struct Errand {
  MoveIntent intent;
  std::optional<Run::Interrupted> interrupted;
  bool is_typed = false;         // just now, so it may be a slip
  Session* workspace = nullptr;  // to be healed in the same run; it lies in the project
};

// Plans, commits, remembers and reports. The user's state folder is locked.
void run_move(UserRuns& runs, Errand errand);

// A run for each earlier place that the chosen profiles have missed, by the user's record of the
// project in this folder.
std::vector<Errand> retries_in(UserRuns& runs, const match::Path& folder,
                               const std::vector<std::string>& profiles);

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

// Returns the run that was undone, if there was such a repair to make. It may be any project's.
std::optional<MoveIntent> finish_owed_repair(UserRuns& runs);

void warn_of_interrupted(UserRuns& runs, const UserRun& run);

}  // namespace paths_align::run
