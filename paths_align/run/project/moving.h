#pragma once

#include <set>
#include <string>
#include <vector>

#include "profile/project/project.h"
#include "profile/relocation.h"
#include "run/project/user_runs.h"
#include "run/run.h"

namespace paths_align::run {

// What the sources of one run with profiles share.
struct Moving {
  UserRuns& runs;
  MoveIntent& intent;
  const profile::Relocation& relocation;
  profile::ProjectFiles files;      // none unless the project itself is repaired
  std::vector<std::string> missed;  // as profile::Missed::what
  std::set<std::string> tracked;    // by git, as the report names them

  // Whether the project is still at its old place too.
  bool is_copy() const;
  // Whether the proven move covers this stale path.
  bool is_proven(const match::Path& stale) const;
  // What the user asked of every store.
  store::Policy policy() const;
  // Moves a profile's problems, the files' own too, into the report. Returns their paths.
  std::vector<std::string> report_problems(profile::Repair& repair) const;
  // Adds the rest of what it has planned: its warnings, its notes, and a preview's files.
  void report_repair(Run& run, profile::Repair& repair) const;
  // Does both, and adds what is kept and left. Returns the paths of the problems.
  std::vector<std::string> report_files(Run& run, profile::ProjectRepair& repair);
};

}  // namespace paths_align::run
