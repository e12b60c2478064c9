#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "profile/project/files.h"
#include "profile/relocation.h"
#include "profile/splices.h"

// A conda package is built in a folder with a very long path. Its installer writes the
// environment's path, the *prefix*, over that one, and fills the rest of each C string with NULs.
// So these binary files, alone of all, have room for a longer path. conda-meta/*.json says which
// they are.
namespace paths_align::profile::conda {

// A file into which the installer wrote the prefix.
struct Installed {
  std::string environment;  // relative to the project, as `record` is
  std::string record;
  std::string digest;    // SHA-256 of the file, as the record has it
  std::size_t room = 0;  // the longest prefix that fits; 0 in a text file
};

bool is_record(std::string_view path);

// By their paths in the project. A record that cannot be read lists none.
std::map<std::string, Installed> find_installed(os::FileSystem& fs, const match::Path& project,
                                                const ProjectFiles& files);

// No splices unless every string has room, no old path stays, and the file will still be accepted
// afterwards.
SplicedFile patch(std::string content, const Installed& file, const Relocation& relocation);

}  // namespace paths_align::profile::conda
