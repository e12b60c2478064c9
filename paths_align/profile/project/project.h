#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <string_view>

#include "plan/planner.h"
#include "profile/project/files.h"
#include "profile/relocation.h"

// The `project` profile: everything in the folder that moved.
namespace paths_align::profile {

inline constexpr std::string_view kProject = "project";
// The name of a place that is repaired by the same rules, and has not moved.
inline constexpr std::string_view kAlsoPlace = "also";

struct ProjectJob : Job {
  const Relocation& relocation;
  const ProjectFiles& files;
  // Whether this stale path is proven to be the project's, so that a worktree elsewhere which holds
  // it may be changed. If not, that is a leftover.
  std::function<bool(const match::Path&)> may_reach_outside = [](const match::Path&) {
    return false;
  };

  std::set<std::string> planned;  // those of its files that the run changes already
  std::string_view place = kProject;
  // The files have nothing to do with each other, so their leftovers are not summed up by folder.
  bool is_sparse = false;
  std::function<void(plan::Task&)> adjust;
};

// In group 0 each file stands alone: one that has a problem stays as it is, and the others go on.
void plan_project(const ProjectJob& job, Repair& repair);

}  // namespace paths_align::profile
