#pragma once

#include <map>
#include <optional>
#include <string>

#include "profile/project_files.h"
#include "run/user_runs.h"

namespace paths_align::run {

// What this program itself remembers inside a project: each workspace's memory and alias table, and
// the records of where the project was last seen. A run with profiles keeps them in step.
//
// The memories and records are no operations of that run, because any later start may write them,
// and undo would then refuse. They follow after the files and go back before them, so a crash in
// between can only make the next start heal what is healed already.
class ProjectMemory {
 public:
  explicit ProjectMemory(UserRuns& runs) : runs_(runs) {}

  // Locks each workspace among the files, which are below `folder`, and notes it in the intent.
  void lock_workspaces(const match::Path& folder, const profile::ProjectFiles& files,
                       MoveIntent& intent);
  // Windows cannot rename a folder that holds an open file.
  void unlock() { locked_.clear(); }
  void plan_alias_tables(const match::Path& folder, const profile::ProjectFiles& files,
                         const MoveIntent& intent, plan::Planner& planner, plan::Places& places,
                         plan::Group group);

  // After the run. A workspace in which it had a problem is left to find the move by itself.
  void follow(const MoveIntent& intent);
  // Before its undo. Keeps the locks.
  void take_back(const MoveIntent& intent);

 private:
  commit::StateFolder& lock(const match::Path& workspace);
  void finish_interrupted(const match::Path& folder, const profile::ProjectFiles& files,
                          const std::string& workspace);
  void follow_in_workspace(const MoveIntent& intent, const match::Path& workspace);
  template <typename Attempt>
  void attempt(const match::Path& folder, Attempt body);

  UserRuns& runs_;
  std::map<std::string, commit::StateFolder> locked_;
};

// How the records of the project that is now in `folder` change, if it is to be at `move.to`, or
// below that in `relative`. A copy gets a number of its own.
MoveIntent::Project plan_records(os::FileSystem& fs, const profile::Move& move,
                                 const std::string& relative);

}  // namespace paths_align::run
