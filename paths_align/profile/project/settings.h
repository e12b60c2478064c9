#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "plan/planner.h"
#include "profile/project/project.h"
#include "select/config.h"
#include "select/glob.h"

namespace paths_align::profile {

// What each .paths_align.json in a project asks for. The profile takes more files than a
// configuration selects, but leaves alone what one excludes or skips.
class ProjectSettings {
 public:
  // How one file is to be read.
  struct Reading {
    plan::PolicyId policy = 0;
    // As in plan::Task. Nothing for a file that a workspace selects, where every fault counts.
    std::optional<plan::PolicyId> as_text;
    const std::string* obstacle = nullptr;  // why it must not change at all
  };

  // Nothing changes below a configuration that cannot be read. The project's own is a problem too.
  ProjectSettings(const ProjectJob& job, std::vector<Report::Problem>& problems);

  // Paths are relative to the project.
  bool excludes(std::string_view path) const;
  Reading reading_of(std::string_view path) const;

 private:
  struct Policies {
    plan::PolicyId for_workspace = 0;
    plan::PolicyId for_also = 0;
    plan::PolicyId for_others = 0;
    plan::PolicyId as_text = 0;
  };
  struct Root {
    std::string folder;
    std::string obstacle;
    std::optional<std::string> workspace;  // if that is in the project
    selection::GlobSet include;
    selection::GlobSet exclude;
    selection::GlobSet also;
    Policies policies;
  };

  Root root_of(const ProjectJob& job, const std::string& folder, const selection::Config& config);
  static Policies policies_for(const ProjectJob& job, const selection::Config& config);
  // Those that may have a say about the file, in their order.
  std::vector<const Root*> roots_above(std::string_view path) const;

  std::vector<Root> roots_;  // inner ones first, and last the project itself
  std::multimap<std::string, std::size_t, std::less<>> by_folder_;  // and by workspace
  std::map<std::pair<std::vector<std::string>, bool>, Policies>
      policies_;  // by skip_keys and blobs
};

}  // namespace paths_align::profile
