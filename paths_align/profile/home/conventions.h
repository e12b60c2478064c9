#pragma once

#include <string>
#include <string_view>
#include <vector>

// Where programs keep a user's settings on each system, and what they keep beside them. Globs are
// those of .gitignore, and count from the home folder.
namespace paths_align::profile {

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
