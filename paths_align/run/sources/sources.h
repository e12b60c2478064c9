#pragma once

#include <set>
#include <string>
#include <vector>

#include "profile/project/files.h"
#include "profile/relocation.h"
#include "run/project/user_runs.h"
#include "run/run.h"

// The sources of a run with profiles. Each adds to its plan and its report.
namespace paths_align::run {

// What they share.
struct Moving {
  UserRuns& runs;
  MoveIntent& intent;
  const profile::Relocation& relocation;
  Run& run;
  profile::ProjectFiles files;      // none unless the project itself is repaired
  std::vector<std::string> missed;  // as profile::Missed::what
  profile::Locks locks;

  // Whether the project is still at its old place too.
  bool is_copy() const;
  // Whether the proven move covers this stale path.
  bool is_proven(const match::Path& stale) const;
  // What the user asked of every profile, and of every walk through a project.
  profile::Job job() const;
  profile::ProjectWalk walk() const;
  // Has a later run try this file of the project again.
  void retry(const std::string& path);
};

// Everything in the folder of `relocation`, but for the files in `planned`.
void plan_folder(Moving& moving, const profile::Relocation& relocation,
                 const profile::ProjectFiles& files, std::set<std::string> planned = {});

// Each is planned wholly or not at all. After an undo, this repairs what they have written since,
// by the way back.
void plan_applications(Moving& moving);

// The user's settings. It comes after the sources above, and leaves them their files.
void plan_home(Moving& moving);

// The other projects that point into the one that moved. Those that --also names are repaired by
// the project's own rules. The neighbours are only searched, and named as leftovers.
void plan_neighbours(Moving& moving);
// Throws Failure unless all that --also names exists, and lies outside `project`.
void require_also(os::FileSystem& fs, const Options& options,
                  const std::vector<match::Path>& project);

// What depends on the folder's path, and lies where only its own program reaches it: the user's
// crontab and Compose's volumes. Changes nothing, and names each with the command that mends it.
void name_services(const Moving& moving);

// OLD and NEW are typed by hand, and a slip would write wrong paths everywhere. So these ask the
// disk whether they make sense, and a refusal gives the command that was probably meant.

// Throws Failure if a folder that was moved by hand is not at NEW.
void require_destination(os::FileSystem& fs, const profile::Move& move);
// Looks at the paths that the run is about to rewrite.
void refuse_slip(const Moving& moving);

// --move: the rename of the project's own folder. The two functions throw Failure to refuse it.

// What can be told before any file is read. `state_folder` is the user's.
void require_renamable(os::FileSystem& fs, const profile::Move& move,
                       const std::string& state_folder);
// It is planned last of all, with the folders above the new name.
void plan_rename(Run& run, const profile::Move& move);

// Before the undo of a run that made this move. Paths must not go back unless the folder can.
void require_way_back(os::FileSystem& fs, const profile::Move& move);

}  // namespace paths_align::run
