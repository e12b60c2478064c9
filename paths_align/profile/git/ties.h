#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "os/file_system.h"
#include "paths_align/report.h"
#include "profile/project/files.h"
#include "profile/relocation.h"
#include "profile/splices.h"

// A worktree or a submodule is tied to its git folder in both directions: its `.git` file names the
// git folder, which names it back. A move breaks the ties that cross the project's edge or are
// absolute, and a copy keeps its original's. This works out how to mend both, and changes nothing.
namespace paths_align::profile::git {

// Paths are absolute, and name things as they are on disk now.
struct Repairs {
  // A copy's record of a worktree that belongs to its original.
  struct ForeignWorktree {
    match::Path record;
    match::Path set_aside_as;
    match::Path worktree;
  };

  std::map<std::string, SplicedFile> files;
  // Relative to the project, and to be read like its other files.
  std::vector<ProjectFiles::File> hooks;
  std::set<std::string> placeholders;  // that were not read
  std::vector<ForeignWorktree> foreign_worktrees;
  std::vector<Report::Leftover> leftovers;
  std::vector<Report::Problem> problems;
};

// `may_reach_outside` is asked before a file outside the project is changed, with the stale path
// that it holds. If it refuses, that file is a leftover.
Repairs find_repairs(os::FileSystem& fs, const Relocation& relocation, const ProjectFiles& project,
                     const std::function<bool(const match::Path&)>& may_reach_outside);

// Those of these absolute paths that git tracks. It reads the index and does not start git, since
// a repository's configuration can name programs for git to run.
std::vector<std::string> tracked_by_git(os::FileSystem& fs, const std::vector<std::string>& files);

}  // namespace paths_align::profile::git
