#include "plan/moves.h"

#include <set>
#include <utility>

#include "support/files.h"

namespace paths_align::plan {

std::string FolderModel::present_path(const std::string& path) const {
  for (std::string_view above = path; !above.empty(); above = parent_of(above)) {
    const auto entry = changed_.find(above);
    if (entry == changed_.end()) continue;
    const std::string& present = entry->second.present_path;
    return present.empty() ? "" : present + path.substr(above.size());
  }
  return path;
}

os::FileType FolderModel::type(const std::string& path) const {
  if (const auto entry = changed_.find(path); entry != changed_.end()) return entry->second.type;
  const std::string present = present_path(path);
  return present.empty() ? os::FileType::missing : fs_.status(present).type;
}

std::vector<std::string> FolderModel::list(const std::string& folder) const {
  std::set<std::string> names;
  if (const std::string present = present_path(folder); !present.empty()) {
    for (os::DirectoryEntry& entry : fs_.list(present)) names.insert(std::move(entry.name));
  }
  const std::string prefix = folder + '/';
  for (auto entry = changed_.lower_bound(prefix);
       entry != changed_.end() && entry->first.starts_with(prefix); ++entry) {
    const std::string name = entry->first.substr(prefix.size());
    if (entry->second.type == os::FileType::missing) {
      names.erase(name);
    } else if (name.find('/') == std::string::npos) {
      names.insert(name);
    }
  }
  return {names.begin(), names.end()};
}

void FolderModel::add(const std::string& path, os::FileType type) {
  // `0` is the character after `/`, so this is all that lies below the path.
  changed_.erase(changed_.lower_bound(path + '/'), changed_.lower_bound(path + '0'));
  changed_[path] = {type, ""};
}

void FolderModel::rename(const std::string& from, const std::string& to) {
  Entry moved{type(from), present_path(from)};
  const std::vector<std::pair<std::string, Entry>> below(changed_.lower_bound(from + '/'),
                                                         changed_.lower_bound(from + '0'));
  remove(from);
  remove(to);
  changed_[to] = std::move(moved);
  for (const auto& [path, entry] : below) changed_[to + path.substr(from.size())] = entry;
}

}  // namespace paths_align::plan
