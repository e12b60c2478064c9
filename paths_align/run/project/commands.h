#pragma once

#include <string_view>

#include "run/workspace/session.h"

// The commands with --all or --profile.
namespace paths_align::run {

// What paths_align does with those or with the "profiles" setting. It has a report of its own,
// which names files from the root.
struct ProjectHeal {
  Report report;
  bool follows_a_move = false;
  bool has_healed_workspace = false;  // in the same run
  bool is_refused = false;            // it cannot tell what to do, so nothing at all is to change
};

ProjectHeal heal_project(Session& session);
// With what the session has reported of the workspace.
Report joined(ProjectHeal project, Report workspace);

Report migrate_with_profiles(os::FileSystem& fs, std::string_view old_path,
                             std::string_view new_path, const Options& options);
Report undo_with_profiles(os::FileSystem& fs, const Options& options);
Report history_with_profiles(os::FileSystem& fs, const Options& options);
Report prune_with_profiles(os::FileSystem& fs, const Options& options);

}  // namespace paths_align::run
