#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "profile/engine/planning.h"

// The folder in which an application keeps one project's state.
namespace paths_align::profile {

// Plans the folders, or single files, whose owner is told by one file or by their name.
void plan_owned_folders(Planning& planning, const FolderRule& rule);
// Plans the folders in which each session tells its own owner, as projects may share one.
void plan_session_folders(Planning& planning, const FolderRule& rule);

// Some of a folder's content, on its way to another folder or to the same.
struct Transfer {
  std::string folder;
  std::string destination;
  // Is asked about paths relative to the folder. Without it, all are taken.
  std::function<bool(std::string_view path)> takes;
  // The content belongs to a project that moves, so the summary names it even if it stays as it is.
  bool is_moving = true;
  std::string former;  // the path that the folder had, if it has been renamed already
};

// The files that the rule names and that the transfer takes.
std::vector<Found> files_of(os::FileSystem& fs, const FileRule& rule, const Transfer& transfer);
// Rewrites the files that the rule names, and then moves them and all else that is taken.
void plan_transfer(Planning& planning, const FolderRule& rule, const Transfer& transfer);
// Leaves the folder as it is, and gives the destination rewritten copies of the files that the
// summary has a word for. Returns whether there were any.
bool plan_copies(Planning& planning, const FolderRule& rule, const Transfer& transfer);

// Whether the rule gives a project this name, as far as the project's file system can tell.
bool is_named_after(std::string_view name, const FolderRule& rule, const match::Path& project);
// The folder of this name beside `folder`. Users link one name to another to share a history, so a
// link stands for its target.
std::string folder_beside(os::FileSystem& fs, const std::string& folder, const std::string& name);

}  // namespace paths_align::profile
