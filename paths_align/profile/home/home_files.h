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

// Where programs keep a user's settings on each system, and what they keep beside them. Globs are
// those of .gitignore, and count from the home folder.

struct HomeConventions {
  using List = std::vector<std::string>;

  // Searched besides the dotfiles. Each is a `$VARIABLE`, or a path below the home folder.
  List places;
  List guarded;      // globs; the system asks the user before a program may even look at these
  List passed_over;  // globs
  List records;      // globs for logs and histories
  // Globs. Any other link to a folder may as well lead to a project or to documents.
  List linked_folders;
  // A folder that holds all the names of one row is passed over.
  std::vector<List> signs_of_no_settings;
  // One that holds those of one row here has installed software, and only these parts matter.
  std::vector<List> signs_of_installation;
  List parts_of_installation;
  List parts_of_site_packages;
};

// `system` is linux, macos or windows.
HomeConventions home_conventions(std::string_view system);

}  // namespace paths_align::profile
