#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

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

// Works out whose sessions lie in folders that are named after projects. The name alone cannot say:
// `shop/api` and `shop-api` get the same one.

struct Session {
  std::string path;
  std::optional<match::Path> origin;  // the first path that it records
  std::optional<match::Path> owner;   // the path in it that explains its folder's name
};

struct SessionFolder {
  std::string path;
  std::vector<Session> sessions;
  bool may_be_moving = false;  // its name could be that of a project at or below the old path
};

// The folders that the move may concern. Of all others, only the first lines of sessions are read.
std::vector<SessionFolder> survey_sessions(Planning& planning, const FolderRule& rule);

// The folders on disk that the rule gives this name. One that moves is known by its old path.
std::vector<match::Path> projects_on_disk(Planning& planning, const FolderRule& rule,
                                          const std::string& name);

// Whether files of this name merge by putting one text after the other.
bool is_joined(std::string_view path);
// Puts `earlier` before `own`, the text that the run makes of the file `kept`, unless it is there
// already. Returns whether it has.
bool plan_join(Planning& planning, const std::string& earlier, const std::string& own,
               const std::string& kept);

// Adds to `kept` what `other` has and it lacks. Both are JSON documents, or else databases whose
// tables have a key and a value. For any other pair it does nothing. `other` is left as it is.
void plan_file_merge(Planning& planning, const FileRule& rule, const std::string& other,
                     const std::string& kept, const match::Matcher& rules);

}  // namespace paths_align::profile
