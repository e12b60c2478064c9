#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "profile/engine/planning.h"

// The folder in which an application keeps one project's state.
namespace paths_align::profile {

// Plans the folders whose owner is told by one file in them, or by their name.
void plan_owned_folders(Planning& planning, const FolderRule& rule);
// Plans the folders in which each session tells its own owner, as projects may share one.
void plan_session_folders(Planning& planning, const FolderRule& rule);

// Some of a folder's content, on its way to another folder or to the same.
struct Transfer {
  std::string folder;
  std::string destination;
  // Is asked about the names that stand directly in the folder. Without it, all are taken.
  std::function<bool(std::string_view name)> takes;
  // The content belongs to a project that moves, so the summary names it even if it stays as it is.
  bool is_moving = true;
};

// Rewrites the files that the rule names, and then moves them and all else that is taken.
void plan_transfer(Planning& planning, const FolderRule& rule, const Transfer& transfer);
// Leaves the folder as it is, and gives the destination rewritten copies of the files that the
// summary has a word for. Returns whether there were any.
bool plan_copies(Planning& planning, const FolderRule& rule, const Transfer& transfer);

// Whether the rule gives a project this name, as far as the project's file system can tell.
bool is_named_after(std::string_view name, const FolderRule& rule, const match::Path& project,
                    const os::Status& status = {});
// The folder beside `folder` that the rule gives this project. Users link one name to another to
// share a history, so a link stands for its target.
std::string folder_for(os::FileSystem& fs, const FolderRule& rule, const std::string& folder,
                       const match::Path& project, const os::Status& status = {});

}  // namespace paths_align::profile
