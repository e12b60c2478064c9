#pragma once

#include <optional>
#include <string>
#include <vector>

#include "profile/project/record.h"
#include "profile/project/witnesses.h"
#include "run/workspace/session.h"

namespace paths_align::run {

// The root as usual, else the nearest folder below home that holds `.git`. Throws Failure.
match::Path find_project_root(os::FileSystem& fs, const Options& options);

// Where a project used to be, as far as its own files say.
struct Origin {
  std::vector<match::Path> roots;  // the latest first; none if it has not moved
  // Files that name some other root. With no `roots`, they disagree with each other.
  std::vector<profile::Witness> others;
};

// Asks the project's record, the workspace's memory and the dialogues, and if those know of no
// move, the files that tools have made. The session has a root.
Origin find_origin(const Session& session, const std::optional<profile::ProjectRecord>& record);

// Names each candidate, and the command that would repair the project from there.
std::string describe_candidates(const std::vector<profile::Witness>& candidates,
                                const match::Path& root);

}  // namespace paths_align::run
