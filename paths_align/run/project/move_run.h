#pragma once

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

}  // namespace paths_align::run
