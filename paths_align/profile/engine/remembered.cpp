#include "profile/engine/planning.h"

#include "plan/fault.h"
#include "profile/engine/reading.h"

namespace paths_align::profile {
namespace {

void add_owners(os::FileSystem& fs, const FolderRule& rule, const std::string& folder,
                std::vector<match::Path>& projects) {
  // Projects seldom share a folder, so once an owner is known the long sessions are not read.
  constexpr std::uint64_t kLongSession = 1 << 20;
  const std::size_t known = projects.size();
  for (const Found& file : find_below(
           fs, folder, rule.sessions.empty() ? rule.owner_file.value_or("") : rule.sessions)) {
    if (file.type != os::FileType::file) continue;
    if (projects.size() > known && fs.status(file.path).size > kLongSession) continue;
    if (auto owner = first_path_in(fs, file.path, rule.owner_fields)) projects.push_back(*owner);
  }
}

}  // namespace

std::vector<match::Path> listed_projects(os::FileSystem& fs, const Installation& installation,
                                         std::vector<Report::Problem>& unread) {
  std::vector<match::Path> projects;
  for (const FileRule& rule : installation.definition.files) {
    if (rule.lists_projects.empty()) continue;
    for (const std::string& file : installation.locations.files(rule.paths)) {
      const auto read = [&] {
        add_all(projects, projects_listed_in(fs, file, rule.lists_projects));
      };
      if (const auto fault = plan::fault_of(read)) unread.push_back(fault->about(file));
    }
  }
  return projects;
}

std::vector<match::Path> remembered_projects(os::FileSystem& fs, const Installation& installation,
                                             std::vector<Report::Problem>& unread) {
  std::vector<match::Path> projects = listed_projects(fs, installation, unread);
  for (const FolderRule& rule : installation.definition.folders) {
    if (rule.sessions.empty() && rule.owner_file.value_or("").empty()) continue;
    for (const Found& folder : installation.locations.find(rule.path)) {
      if (folder.type != os::FileType::directory) continue;
      if (const auto fault = plan::fault_of([&] { add_owners(fs, rule, folder.path, projects); }))
        unread.push_back(fault->about(folder.path));
    }
  }
  return projects;
}

}  // namespace paths_align::profile
