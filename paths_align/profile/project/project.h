#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "paths_align/report.h"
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

// For a program or library that no toolchain claims, and that itself says enough: where it seeks
// its libraries, or which Go package it is. Returns the shell line that mends it, or nothing.
std::string command_for_program(store::Input& input, const Relocation& relocation,
                                const match::Path& file);

// Sums up the leftovers of single files, whose paths are relative to `top`. Those of one kind and
// remedy below one top folder become one, with the whole path of the deepest folder above them all.
std::vector<Report::Leftover> sum_up_leftovers(const std::vector<Report::Leftover>& of_files,
                                               std::string_view top);

}  // namespace paths_align::profile
