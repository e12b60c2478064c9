#pragma once

#include <optional>
#include <string>
#include <vector>

#include "profile/application.h"
#include "run/user_runs.h"

namespace paths_align::run {

// The profiles that one run applies.
struct ChosenProfiles {
  profile::Applications known;
  bool has_project = false;
  std::vector<profile::Application*> applications;  // of those chosen, the ones that the user has
};

// No names choose every profile. Throws Failure, of this kind, for a name that no profile has.
ChosenProfiles choose_profiles(os::FileSystem& fs, const std::vector<std::string>& names,
                               const char* failure_kind, Report& report);

// What one run with profiles is asked to do.
struct ProfileRequest {
  profile::Move move;                        // the latest
  std::vector<profile::Move> earlier_moves;  // to the same place
  const char* source = drift::kArgument;
  bool repairs_project = false;
  // The move that the user has typed, or that the user's own record shows. Only this one reaches
  // outside the project: to applications, and to worktrees elsewhere.
  std::optional<profile::Move> proven_move;
  std::vector<profile::Application*> applications;
  // Whether these are all the applications that are to follow, so that the record may move on.
  bool is_complete = false;
  bool records_root = false;  // make a record of `move.to` even if it has none yet
};

// Plans, commits and reports one run. The caller has finished any that was interrupted.
void run_profiles(UserRuns& runs, const profile::Applications& known,
                  const ProfileRequest& request);

}  // namespace paths_align::run
