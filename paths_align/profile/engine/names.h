#pragma once

#include <string>
#include <string_view>

#include "match/path.h"
#include "os/file_system.h"

// How applications name a folder after a project's path. Every rule loses information, so a name is
// only ever worked out from a path, and never the other way round.
namespace paths_align::profile {

struct NameInput {
  const match::Path& path;
  os::Status status;        // of the project, if the rule needs it
  std::string_view system;  // linux, macos or windows
};

struct NameRule {
  std::string_view id;
  std::string (*name)(const NameInput&);
  bool needs_status = false;
  // How many first characters of a folder's name also begin the names of its subfolders.
  std::size_t shared_prefix = 0;
};

const NameRule* find_name_rule(std::string_view id);
std::string list_name_rules();

// The system that this program was built for.
std::string_view this_system();
// As JavaScript's toLowerCase(), but for its rule about a final sigma.
std::string lower_case(std::string_view text);

}  // namespace paths_align::profile
