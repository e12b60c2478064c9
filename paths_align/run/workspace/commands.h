#pragma once

#include <functional>
#include <string_view>

#include "run/workspace/work.h"

// The commands for a workspace.
namespace paths_align::run {

// Takes the heal into a run. Returns whether that run also repairs the rest of the project.
using PerformHeal = std::function<bool(Work&)>;
// `rules` are for every file, beside the moves that the workspace itself knows of.
void heal_workspace(Session& session, const match::Stage& rules, const PerformHeal& perform);

Report migrate_workspace(os::FileSystem& fs, std::string_view old_path, std::string_view new_path,
                         const Options& options);
Report undo_in_workspace(os::FileSystem& fs, const Options& options);
Report history_of_workspace(os::FileSystem& fs, const Options& options);
Report prune_workspace(os::FileSystem& fs, const Options& options);

}  // namespace paths_align::run
