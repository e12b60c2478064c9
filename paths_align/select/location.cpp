#include "select/location.h"

#include "os/process.h"
#include "support/files.h"

namespace paths_align::selection {

using match::Path;

Path Location::path_of(std::string_view key) const {
  return is_also_key(key) ? top().joined(key.substr(1)) : workspace.joined(key);
}

std::string Location::absolute(std::string_view key) const {
  return is_also_key(key) ? join(top().text(), key.substr(1)) : join(workspace.text(), key);
}

std::string Location::display(std::string_view key) const {
  if (!is_also_key(key)) return key.empty() ? "." : std::string(key);
  return relative_to(workspace, path_of(key));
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

std::string name_from(const Path& base, const std::string& path) {
  const std::size_t size = base.text().size();
  if (path.size() > size && path[size] == '/' && path.starts_with(base.text()))
    return path.substr(size + 1);
  const std::optional<Path> parsed = Path::parse(path);
  return parsed ? relative_to(base, *parsed) : path;
}

bool is_native(const Path& path) { return path.is_windows() == os::is_windows(); }

bool folder_exists(os::FileSystem& fs, const Path& path) {
  return is_native(path) && fs.target_status(path.text()).type == os::FileType::directory;
}

bool may_exist(os::FileSystem& fs, const Path& path) {
  return os::answer_or(true, [&] {
    return is_native(path) && fs.target_status(path.text()).type != os::FileType::missing;
  });
}

Path real_path(os::FileSystem& fs, const Path& path) {
  return Path::parse(fs.real_path(path.text()).value_or("")).value_or(path);
}

std::optional<Path> home_folder() { return Path::parse(os::home_directory().value_or("")); }

bool same_folder(os::FileSystem& fs, const Path& a, const Path& b) {
  if (a.text() == b.text()) return true;
  const bool look_alike = a.same_as(b);
  if (!is_native(a) || !is_native(b)) return look_alike;
  try {
    // Stored text may name any host. It is asked only if this folder is on the network too.
    if (a.is_share() && !fs.real_path(b.text()).value_or("").starts_with("\\\\")) return look_alike;
    const os::Status first = fs.target_status(a.text());
    if (first.type != os::FileType::directory && !look_alike) return false;
    const os::Status second = fs.target_status(b.text());
    if (first.type != second.type) return false;
    // With neither on the disk, go by what is usual on that OS.
    if (first.type == os::FileType::missing) return a.is_windows();
    // Some shares give every folder the identity 0.
    if (first.id == 0) return fs.real_path(a.text()) == fs.real_path(b.text());
    return first.device == second.device && first.id == second.id;
  } catch (const os::Error&) {
    return look_alike;  // another name that cannot be followed does not lead here
  }
}

}  // namespace paths_align::selection
