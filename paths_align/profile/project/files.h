#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "match/path.h"
#include "os/file_system.h"
#include "paths_align/report.h"
#include "profile/application.h"

namespace paths_align::profile {

// What lies below a project's folder. Paths are relative to it, with `/`; the folder itself is "".
struct ProjectFiles {
  struct File {
    std::string path;
    bool is_link = false;
  };

  // What the `project` profile may rewrite, ignored by git or not. Those of one folder stand
  // together.
  std::vector<File> files;
  std::vector<File> placeholders;  // the same, but their content is in the cloud
  // Nothing in these is among `files`: each `.git` folder and bare repository, and each `.git` file
  // of a worktree or a submodule.
  std::vector<std::string> git_folders;
  std::vector<std::string> git_files;
  std::vector<std::string> roots;           // the folders that hold .paths_align.json
  std::vector<std::string> state_holders;   // those that hold .paths_align or path_aliases.json
  std::vector<std::string> workspaces;      // those that show by their content that they are one
  std::vector<Report::Problem> unreadable;  // folders
};

struct ProjectWalk {
  std::vector<std::string> include;  // globs; none takes every file
  std::vector<std::string> exclude;
  const Applications* applications = nullptr;  // the files that they cover are left to them
  std::size_t depth = 0;                       // if not 0, the most names that a path may have
  Workers workers;
  // If set, it is asked about each file and folder first.
  std::function<bool(std::string_view path, os::FileType type)> takes;
};

// Follows no link below `top`. Leaves out SECRET.json, _playwright and this program's own state.
ProjectFiles find_project_files(os::FileSystem& fs, const match::Path& top,
                                const ProjectWalk& options);

}  // namespace paths_align::profile
