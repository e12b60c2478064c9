#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "os/file_system.h"
#include "paths_align/report.h"
#include "profile/application.h"

namespace paths_align::profile {

// The user's settings. Paths are absolute, with `/`, and have no link before their last name.
struct HomeFiles {
  struct File {
    std::string path;
    os::FileType type = os::FileType::file;
    std::string record;  // the log or history that it is, or is a part of; else empty
    bool is_placeholder = false;
  };

  std::string home;
  std::vector<File> files;                  // and links
  std::vector<Report::Problem> unreadable;  // folders
};

struct HomeWalk {
  std::string_view system;  // linux, macos or windows
  std::string project;      // left to the `project` profile; may be empty
  const Applications* applications = nullptr;
  std::vector<std::string> exclude;  // globs, from the home folder
  Workers workers;
};

// The home folder, and then the places for settings that the user has put outside it.
std::vector<std::string> home_tops(os::FileSystem& fs, std::string_view system);

HomeFiles find_home_files(os::FileSystem& fs, const HomeWalk& options);

}  // namespace paths_align::profile
