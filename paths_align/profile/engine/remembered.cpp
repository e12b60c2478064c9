#include "profile/engine/remembered.h"

#include <algorithm>
#include <iterator>

#include "plan/fault.h"
#include "profile/engine/reading.h"
#include "profile/engine/tables.h"
#include "support/files.h"

namespace paths_align::profile {
namespace {

std::optional<match::Path> first_path_in(os::FileSystem& fs, const std::string& file,
                                         const std::vector<store::Field>& fields) {
  if (fields.empty()) {
    const std::string text = read_file(fs, file).value_or("");
    return match::whole_path(text.substr(0, text.find_first_of("\r\n")));
  }
  const std::vector<match::Path> paths = paths_in(fs, file, fields);
  return paths.empty() ? std::nullopt : std::optional(paths.front());
}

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

std::vector<match::Path> remembered_projects(os::FileSystem& fs, const Installation& installation,
                                             std::vector<Report::Problem>& unread) {
  std::vector<match::Path> projects;
  const auto read = [&](const std::string& path, const auto& attempt) {
    if (const auto fault = plan::fault_of(attempt)) unread.push_back(fault->about(path));
  };
  for (const FileRule& rule : installation.definition.files) {
    if (rule.lists_projects.empty()) continue;
    for (const std::string& file : installation.locations.files(rule.paths)) {
      read(file, [&] {
        std::ranges::copy(projects_listed_in(fs, file, rule.lists_projects),
                          std::back_inserter(projects));
      });
    }
  }
  for (const FolderRule& rule : installation.definition.folders) {
    if (rule.sessions.empty() && rule.owner_file.value_or("").empty()) continue;
    for (const Found& folder : installation.locations.find(rule.path)) {
      if (folder.type == os::FileType::directory)
        read(folder.path, [&] { add_owners(fs, rule, folder.path, projects); });
    }
  }
  return projects;
}

}  // namespace paths_align::profile
