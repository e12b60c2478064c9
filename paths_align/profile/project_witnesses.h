#pragma once

#include <string>
#include <vector>

#include "match/path.h"
#include "os/file_system.h"
#include "profile/project_files.h"

namespace paths_align::profile {

// A file that stored its own absolute place, and so shows where the project was at that time.
struct Witness {
  match::Path root;
  std::string file;  // for people: relative to the project, or else absolute
};

// The few levels near the top, where tools put their environments, builds and settings.
ProjectFiles find_files_near_top(os::FileSystem& fs, const match::Path& root, unsigned jobs);

// Asks the virtual environments, the CMake caches and the git worktrees among `files`. One that
// cannot be read, or that says the project is where it is, is left out.
std::vector<Witness> find_witnesses(os::FileSystem& fs, const match::Path& root,
                                    const ProjectFiles& files);

}  // namespace paths_align::profile
