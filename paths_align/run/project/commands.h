#pragma once

#include <string_view>

#include "run/workspace/session.h"

// The commands with --all or --profile.
namespace paths_align::run {

// What paths_align does with those or with the "profiles" setting. Returns whether the workspace is
// still to be healed by itself.
bool heal_project(Session& session);

Report migrate_with_profiles(os::FileSystem& fs, std::string_view old_path,
                             std::string_view new_path, const Options& options);
Report undo_with_profiles(os::FileSystem& fs, const Options& options);
Report history_with_profiles(os::FileSystem& fs, const Options& options);
Report prune_with_profiles(os::FileSystem& fs, const Options& options);

}  // namespace paths_align::run
