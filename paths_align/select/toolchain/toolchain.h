#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "os/file_system.h"
#include "select/glob.h"

// What is known of the folders that tools make: a store, an environment, a build.
// docs/writing-a-profile.md describes the JSON.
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

  // Files that name other projects, often by a relative path.
  struct Manifest {
    // Where such a path may stand: nowhere, only in quotes, or also bare. A bare one ends at a
    // blank, at a comment or punctuation, or with its line.
    enum class Values { absolute, strings, words, settings, lines };

    GlobSet files;
    std::string in;    // the name of their folder, if it matters
    std::string from;  // where their paths start, relative to that folder
    Values values = Values::absolute;
    std::vector<std::string> after;  // what may stand right before a path
    bool has_commands = false;       // so a string that names a file may be one

    bool lists(std::string_view path) const;
  };

  std::string kind;  // what reports call its files
  // Its folder's path ends in one of `named`, and all of `holds` exist there. With neither, it has
  // no folder, and its globs go by a file's own name.
  std::vector<std::string> named;
  std::vector<std::string> holds;
  std::vector<std::pair<std::string, std::string>> says;  // a file there, and text that it has
  // The globs are relative to the folder.
  GlobSet sealed;
  GlobSet cache;
  GlobSet generated;
  GlobSet binaries;  // by name: the binary files that it made, if that is not all of them
  GlobSet describes_container;
  GlobSet locks;  // the files of which the folder has a digest; `remedy` is then only for that
  Witness witness;
  std::optional<Remedy> remedy;  // for what is generated, and for the binary files in the folder
  std::vector<Manifest> manifests;

  bool has_folder() const { return !named.empty() || !holds.empty(); }
  // The shell line that makes the files of `folder` again, after a move from one path to another.
  // Empty if there is none.
  std::string command(const std::string& folder, const std::string& from,
                      const std::string& to) const;
};

// The text of each JSON file in this folder. CMake writes the definition.
std::vector<std::string_view> builtin_toolchains();

// The user's own come first. Throws Failure for one that cannot be used: a run without it could
// rewrite what it seals.
std::vector<Toolchain> load_toolchains(os::FileSystem& fs);

}  // namespace paths_align::selection
