#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/file_system.h"
#include "select/glob.h"

// What is known of the folders that tools make: a store, an environment, a build.
// docs/toolchains.md describes the JSON.
namespace paths_align::selection {

struct Toolchain {
  // A file in the folder that stores the folder's own path.
  struct Witness {
    std::vector<std::string> files;
    std::string variable;  // the shell variable that it sets to the path
    std::string line;      // or else how the line with the path starts
  };

  struct Remedy {
    std::string in;                             // where to run, relative to the folder
    std::vector<std::vector<std::string>> run;  // commands, as words
    std::string advice;                         // for when there are none
  };

  std::string kind;  // what reports call its files
  // Its folder's path ends in one of `named`, and all of `holds` exist there. With neither, it has
  // no folder, and its globs go by a file's own name.
  std::vector<std::string> named;
  std::vector<std::string> holds;
  // The globs are relative to the folder.
  GlobSet sealed;
  GlobSet cache;
  GlobSet generated;
  GlobSet describes_container;
  Witness witness;
  std::optional<Remedy> remedy;  // for what is generated, and for each binary file in the folder

  bool has_folder() const { return !named.empty() || !holds.empty(); }
  // The shell line that makes the files of `folder` again. Empty if there is none.
  std::string command(const std::string& folder) const;
};

// The text of each JSON file in this folder. CMake writes the definition.
std::vector<std::string_view> builtin_toolchains();

// The user's own come first. Throws Failure for one that cannot be used: a run without it could
// rewrite what it seals.
std::vector<Toolchain> load_toolchains(os::FileSystem& fs);

}  // namespace paths_align::selection
