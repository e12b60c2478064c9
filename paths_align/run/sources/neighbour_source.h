#pragma once

#include <map>
#include <string>
#include <vector>

#include "profile/project/files.h"
#include "run/sources/project_source.h"

namespace paths_align::run {

// The other projects that point into the one that moved. Those that --also names are repaired by
// the project's own rules. The neighbours are only searched, and named as leftovers.
class NeighbourSource final : public Source {
 public:
  NeighbourSource(Moving& moving, ProjectSource& project) : moving_(moving), project_(project) {}

  // It passes over the files that earlier sources change.
  void plan(Run& run) override;

 private:
  void repair(Run& run, const match::Path& given);
  // Adds each file that points into the old place, with the folder that --also must name for it.
  void search(Run& run, const match::Path& above, std::map<std::string, std::string>& found);
  profile::ProjectWalk walk() const;

  Moving& moving_;
  ProjectSource& project_;
  std::vector<match::Path> repaired_;
};

// Throws Failure unless all that --also names exists, and lies outside `project`.
void require_also(os::FileSystem& fs, const Options& options,
                  const std::vector<match::Path>& project);

}  // namespace paths_align::run
