#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plan/planner.h"
#include "profile/project.h"
#include "select/glob.h"

namespace paths_align::profile {

// What each .paths_align.json in a project asks for. The profile takes more files than a
// configuration selects, but leaves alone what one excludes or skips.
class ProjectSettings {
 public:
  // A configuration that cannot be read is a problem, and excludes its whole root.
  ProjectSettings(const ProjectJob& job, std::vector<Report::Problem>& problems);

  // Paths are relative to the project.
  bool excludes(std::string_view path) const;
  plan::PolicyId policy_of(std::string_view path) const;

 private:
  struct Root {
    std::string folder;
    bool is_unreadable = false;
    std::optional<std::string> workspace;  // if that is in the project
    selection::GlobSet exclude;
    selection::GlobSet also;
    plan::PolicyId policy = 0;
    plan::PolicyId policy_for_also = 0;
  };

  static Root read(const ProjectJob& job, const std::string& folder);

  plan::PolicyId policy_;
  std::vector<Root> roots_;  // inner ones first
};

}  // namespace paths_align::profile
