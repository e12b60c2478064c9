
#include <algorithm>

#include "match/path.h"
#include "os/process.h"
#include "select/location.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/text.h"

namespace paths_align::selection {
namespace {

#if defined(_WIN32)
constexpr const char* kStateBelowHome = "AppData/Local";
#elif defined(__APPLE__)
constexpr const char* kStateBelowHome = "Library/Application Support";
#else
constexpr const char* kStateBelowHome = ".local/state";
#endif

// The XDG specification says to ignore a relative path.
std::optional<match::Path> absolute_folder(const std::optional<std::string>& text) {
  std::optional<match::Path> path = match::Path::parse(text.value_or(""));
  return path && is_native(*path) ? path : std::nullopt;
}

void make_folders(os::FileSystem& fs, const match::Path& folder) {
  if (folder.names().empty() || folder_exists(fs, folder)) return;
  const match::Path parent = folder.without_last(1);
  make_folders(fs, parent);
  fs.create_directory(folder.text());
  fs.flush({}, {parent.text()});
}

}  // namespace

std::optional<std::string> user_state_folder() {
  std::optional<match::Path> base = absolute_folder(os::environment("XDG_STATE_HOME"));
  if (!base && os::is_windows()) base = absolute_folder(os::environment("LOCALAPPDATA"));
  if (!base) {
    const std::optional<match::Path> home = absolute_folder(os::home_directory());
    if (!home) return std::nullopt;
    base = home->joined(kStateBelowHome);
  }
  return base->joined("paths_align").text();
}

std::string require_user_state_folder() {
  if (std::optional<std::string> folder = user_state_folder()) return std::move(*folder);
  throw Failure(ProblemKind::config,
                "there is no home folder in which to keep this run for undo. Set HOME or "
                "XDG_STATE_HOME to an absolute path");
}

std::string make_user_state_folder(os::FileSystem& fs) {
  std::string folder = require_user_state_folder();
  make_folders(fs, typed_path(folder));
  return folder;
}

std::vector<std::string> users_definitions(os::FileSystem& fs, const std::string& folder) {
  // A relative value would let the current folder, a repository, define them.
  std::optional<match::Path> base = absolute_folder(os::environment("XDG_CONFIG_HOME"));
  if (!base && os::is_windows()) base = absolute_folder(os::environment("APPDATA"));
  if (const auto home = absolute_folder(os::home_directory()); !base && home)
    base = home->joined(".config");
  std::vector<std::string> files;
  const auto real =
      base ? fs.real_path(base->joined("paths_align/" + folder).text()) : std::nullopt;
  if (!real || !fs.is_folder(*real)) return files;
  for (const os::DirectoryEntry& entry : fs.list(*real)) {
    if (ends_with_ignoring_case(entry.name, ".json"))
      files.push_back(join(with_slashes(*real), entry.name));
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace paths_align::selection
