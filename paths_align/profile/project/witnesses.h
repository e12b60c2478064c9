#pragma once

#include <string>
#include <vector>

#include "match/path.h"
#include "os/file_system.h"
#include "profile/project/files.h"
#include "select/toolchain/toolchain.h"

namespace paths_align::profile {

// A file that stored its own absolute place, and so shows where the project was at that time.
struct Witness {
  match::Path root;
  std::string file;  // for people: relative to the project, or else absolute
};

// The few levels near the top, where tools put their environments, builds and settings.
ProjectFiles find_files_near_top(os::FileSystem& fs, const match::Path& root,
                                 const Workers& workers = {});

// A folder in which a toolchain has stored the folder's own path, such as a virtual environment.
struct ToolFolder {
  std::string path;  // relative to the project
  selection::Toolchain::Witness witness;
};

std::vector<ToolFolder> find_tool_folders(os::FileSystem& fs, const match::Path& root,
                                          const ProjectFiles& files);

// Asks the tool folders and the git worktrees among `files`. One that cannot be read, or that names
// the project's present place or its place in a container, is left out.
std::vector<Witness> find_witnesses(os::FileSystem& fs, const match::Path& root,
                                    const ProjectFiles& files);

}  // namespace paths_align::profile
