#pragma once

#include <set>
#include <string>
#include <vector>

#include "doctor/search.h"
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

}  // namespace paths_align::doctor_detail
