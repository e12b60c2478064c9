#pragma once

#include <set>
#include <string>
#include <vector>

#include "doctor/search.h"
#include "os/file_system.h"
#include "paths_align/paths_align.h"
#include "run/project/user_runs.h"

namespace paths_align::doctor_detail {

// What applications still know of a project that is gone.
struct Clues {
  match::Path folder;
  std::set<std::string> files;  // relative to the folder
  std::set<std::string> commits;
};

// Looks through the home folder and around each old place, the nearest folders first. Returns a
// verdict for each project. A name alone is no evidence.
std::vector<Verdict> search_projects(run::UserRuns& runs, const std::vector<Clues>& lost);

// The doctor with profiles: the projects that applications remember and that are gone.
Report find_lost_projects(os::FileSystem& fs, const Options& options);

}  // namespace paths_align::doctor_detail
