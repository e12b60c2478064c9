#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "match/path.h"
#include "os/file_system.h"

namespace paths_align::selection {

inline constexpr std::string_view kConfigName = ".paths_align.json";
inline constexpr std::string_view kStateName = ".paths_align";
inline constexpr std::string_view kAliasTableName = "path_aliases.json";
inline constexpr std::string_view kDialogueName = "dialogue.json";

// A root and its workspace: where they are now, or where they once were.
//
// A file is known by its *key*, which survives a move: its path under the workspace, or, for an
// `also` file, `/` and its path under the root.
struct Location {
  std::optional<match::Path> root;
  match::Path workspace;

  match::Path path_of(std::string_view key) const;
  // The file for the OS, and the file for people.
  std::string absolute(std::string_view key) const;
  std::string display(std::string_view key) const;

  // The root if there is one.
  const match::Path& top() const { return root ? *root : workspace; }
  bool same_as(const Location& other) const;
};

inline bool is_also_key(std::string_view key) { return key.starts_with('/'); }

// With `/` and, if need be, `..`. A path on another drive stays absolute.
std::string relative_to(match::Path base, const match::Path& path);

// The same for a path that is still text. It is quick for one that plainly lies below `base`.
std::string name_from(const match::Path& base, const std::string& path);

// Whether the path is spelled for the OS that this program runs on.
bool is_native(const match::Path& path);
// False for a path of another OS.
bool folder_exists(os::FileSystem& fs, const match::Path& path);
// False only if nothing has this path here. What cannot be looked at may well exist.
bool may_exist(os::FileSystem& fs, const match::Path& path);
// With every link followed, or as it is if it leads nowhere.
match::Path real_path(os::FileSystem& fs, const match::Path& path);
std::optional<match::Path> home_folder();
// Whether both are one folder, under the same name or through a link, `subst` or letter case.
// Two spellings of one name are two folders if the file system finds only one of them.
bool same_folder(os::FileSystem& fs, const match::Path& a, const match::Path& b);

// A path as a user typed it: relative, with `~`, absolute for either OS, or a `file:` URI.
// Throws Failure.
match::Path typed_path(std::string_view text);

// A relative path as the user's shell shows it, if that reached the current folder through a link.
// Otherwise the same as typed_path().
match::Path path_in_shell(os::FileSystem& fs, std::string_view text);

// The path as the disk spells it, as far as it exists. A disk may accept another letter case or
// Unicode form, but an application knows a folder by one spelling only.
match::Path path_on_disk(os::FileSystem& fs, const match::Path& path);

// `given`, else PATHS_ALIGN_ROOT, else the nearest root at or above `start`. Throws Failure.
match::Path find_root(os::FileSystem& fs, const std::string& given, const std::string& start);

// The folder for what belongs to the user and to no one workspace. It need not exist. Nothing if
// the environment names no place for it.
std::optional<std::string> user_state_folder();
// The same, but throws Failure if there is no place for it.
std::string require_user_state_folder();
// Also makes it, and the folders above it.
std::string make_user_state_folder(os::FileSystem& fs);

// The JSON files in a folder of the user's configuration, such as `profiles`, in order.
std::vector<std::string> users_definitions(os::FileSystem& fs, const std::string& folder);

}  // namespace paths_align::selection
