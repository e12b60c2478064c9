#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "match/path.h"
#include "os/file_system.h"

// The small files in which git names folders. See gitrepository-layout(5) and git-config(1).
namespace paths_align::profile::git {

// One value, and where it is written in its file.
struct Value {
  std::string key;   // in a configuration file: `section.subsection.name`
  std::string text;  // without quotes and escapes
  std::size_t begin = 0;
  std::size_t end = 0;
};

// Section and variable names are in lower case. A line that is not a setting is passed over.
std::vector<Value> config_values(std::string_view config);
// The text as a configuration file must spell it.
std::string config_spelling(std::string_view text);
// Each line that starts with `prefix` and has more, without the prefix and the line end.
std::vector<Value> line_values(std::string_view content, std::string_view prefix = {});

// A worktree's or a submodule's `.git` file has this before the path of its git folder.
inline constexpr std::string_view kGitFilePrefix = "gitdir: ";

// Nothing unless the path is a regular file, of a size that these files can have.
std::optional<std::string> read_small_file(os::FileSystem& fs, const match::Path& path,
                                           bool may_download = false);
// The folders in a folder, sorted. None if there is no such folder.
std::vector<match::Path> subfolders(os::FileSystem& fs, const match::Path& folder);
// A stored path may be relative to `base`.
match::Path resolve(const match::Path& base, std::string_view stored);

}  // namespace paths_align::profile::git
