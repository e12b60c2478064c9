#include "select/user_state.h"

#include "match/path.h"
#include "os/process.h"
#include "select/location.h"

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

}  // namespace paths_align::selection
