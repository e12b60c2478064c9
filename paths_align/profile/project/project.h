#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "profile/application.h"
#include "profile/project/files.h"
#include "profile/relocation.h"

namespace paths_align::plan {
struct Task;
}  // namespace paths_align::plan

// The `project` profile: everything in the folder that moved.
namespace paths_align::profile {

inline constexpr std::string_view kProject = "project";
// The name of a place that is repaired by the same rules, and has not moved.
inline constexpr std::string_view kAlsoPlace = "also";

struct ProjectJob {
  plan::Planner& planner;
  plan::Places& places;
  std::uint32_t group;  // the plan::Group of its operations
  const Relocation& relocation;
  const ProjectFiles& files;
  store::Policy policy;
  // Whether this stale path is proven to be the project's, so that a worktree elsewhere which holds
  // it may be changed. If not, that is a leftover.
  std::function<bool(const match::Path&)> may_reach_outside;
  std::function<void(std::size_t done, std::size_t total)> on_progress;
  std::set<std::string> planned;  // those of its files that the run changes already
  std::string_view place = kProject;
  // The files have nothing to do with each other, so their leftovers are not summed up by folder.
  bool is_sparse = false;
  std::function<void(plan::Task&)> adjust;
};

struct ProjectRepair : Repair {
  // `files` has only those of which there is something to say.
  std::uint64_t files_scanned = 0;
  Report::NotSearched not_searched;
  std::vector<Report::Leftover> leftovers;
  std::vector<Report::Kept> kept;    // besides those that the outcomes of `files` name
  std::vector<std::string> tracked;  // those of `files` that git tracks
};

// In group 0 each file stands alone: one that has a problem stays as it is, and the others go on.
ProjectRepair plan_project(const ProjectJob& job);

}  // namespace paths_align::profile
