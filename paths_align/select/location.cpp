#include "select/location.h"

#include "os/process.h"
#include "support/failure.h"
#include "support/files.h"

namespace paths_align::selection {
namespace {

using match::Path;

bool is_root(os::FileSystem& fs, const Path& folder) {
  try {
    return fs.status(join(folder.text(), kConfigName)).type != os::FileType::missing ||
           folder_exists(fs, folder.joined("workspace/agents"));
  } catch (const os::Error& error) {
    if (error.cause() != os::Cause::denied) throw;
    return false;
  }
}

}  // namespace

std::string Location::absolute(std::string_view key) const {
  return is_also_key(key) ? join(top().text(), key.substr(1)) : join(workspace.text(), key);
}

std::string Location::display(std::string_view key) const {
  if (!is_also_key(key)) return key.empty() ? "." : std::string(key);
  return relative_to(workspace, top().joined(key.substr(1)));
}

bool Location::same_as(const Location& other) const {
  return workspace.same_as(other.workspace) && root.has_value() == other.root.has_value() &&
         top().same_as(other.top());
}

std::string relative_to(Path base, const Path& path) {
  std::string relative;
  for (; !base.contains(path); base = base.without_last(1)) {
    if (base.names().empty()) return path.text();
    relative = join(relative, "..");
  }
  for (std::size_t i = base.names().size(); i < path.names().size(); ++i) {
    relative = join(relative, path.names()[i]);
  }
  return relative;
}

bool is_native(const Path& path) { return path.is_windows() == os::is_windows(); }

bool folder_exists(os::FileSystem& fs, const Path& path) {
  return is_native(path) && fs.target_status(path.text()).type == os::FileType::directory;
}

bool may_exist(os::FileSystem& fs, const Path& path) {
  try {
    return is_native(path) && fs.target_status(path.text()).type != os::FileType::missing;
  } catch (const os::Error&) {
    return true;
  }
}

bool same_folder(os::FileSystem& fs, const Path& a, const Path& b) {
  if (a.same_as(b)) return true;
  if (!is_native(a) || !is_native(b)) return false;
  try {
    // Stored text may name any host. It is asked only if this folder is on the network too.
    if (a.is_share() && !fs.real_path(b.text()).value_or("").starts_with("\\\\")) return false;
    const os::Status first = fs.target_status(a.text());
    if (first.type != os::FileType::directory) return false;
    const os::Status second = fs.target_status(b.text());
    // Some shares give every folder the identity 0.
    if (first.id == 0) return fs.real_path(a.text()) == fs.real_path(b.text());
    return first.device == second.device && first.id == second.id;
  } catch (const os::Error&) {
    return false;  // a name that cannot be followed does not lead here
  }
}

Path typed_path(std::string_view text) {
  if (text.empty() || text.find('\0') != std::string_view::npos) {
    throw Failure("usage", "a path is empty or holds a NUL. Give a folder's path");
  }
  std::string path(text);
  if (!os::is_windows() && text.size() > 2 && text[0] != '/' && Path::parse(text.substr(0, 2)) &&
      text[2] != '/' && text[2] != '\\') {
    throw Failure("usage", path +
                               " looks like a Windows path whose backslashes the shell took. "
                               "Put it in single quotes, or write ./" +
                               path);
  }
  if (text == "~" || text.starts_with("~/") || (os::is_windows() && text.starts_with("~\\"))) {
    const std::optional<std::string> home = os::home_directory();
    if (!home) throw Failure("usage", "there is no home folder for ~. Give the path in full");
    path = *home + path.substr(1);
  }
  std::optional<Path> parsed = Path::parse(path);
  // The OS knows best what `..` means after a link.
  if (!parsed || (is_native(*parsed) && path.find("..") != std::string::npos)) {
    parsed = Path::parse(os::absolute_path(path));
  }
  if (!parsed) throw Failure("usage", path + " is not a folder's path. Give an absolute one");
  return *parsed;
}

Path find_root(os::FileSystem& fs, const std::string& given, const std::string& start) {
  const std::string named =
      given.empty() ? os::environment("PATHS_ALIGN_ROOT").value_or("") : given;
  if (!named.empty()) {
    Path root = typed_path(named);
    if (folder_exists(fs, root)) return root;
    throw Failure("config", "the root " + root.text() + " is not a folder. Correct " +
                                (given.empty() ? "PATHS_ALIGN_ROOT" : "--root"));
  }

  const Path first = typed_path(start.empty() ? "." : start);
  const std::optional<Path> home = Path::parse(os::home_directory().value_or(""));
  for (Path folder = first; is_native(folder); folder = folder.without_last(1)) {
    if (is_root(fs, folder)) return folder;
    if (folder.names().empty() || (home && same_folder(fs, folder, *home))) break;
  }
  throw Failure("config", "no root found: no folder at or above " + first.text() +
                              " holds .paths_align.json or workspace/agents. Run inside the "
                              "repository, or pass --root");
}

}  // namespace paths_align::selection
