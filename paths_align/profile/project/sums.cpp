#include "profile/project/project.h"

#include <array>
#include <map>

#include "support/files.h"

namespace paths_align::profile {

std::vector<Report::Leftover> sum_up_leftovers(const std::vector<Report::Leftover>& of_files,
                                               std::string_view top) {
  std::map<std::array<std::string_view, 4>, std::string_view> common_folders;
  for (const Report::Leftover& file : of_files) {
    const std::string_view path = file.path;
    const std::string_view top_folder = path.substr(0, path.find('/'));
    std::string_view& common =
        common_folders.try_emplace({top_folder, file.kind, file.remedy, file.command}, path)
            .first->second;
    while (!is_at_or_below(path, common)) common = parent_of(common);
  }
  std::vector<Report::Leftover> sums;
  sums.reserve(common_folders.size());
  for (const auto& [key, folder] : common_folders)
    sums.push_back(
        {join(top, folder), std::string(key[1]), std::string(key[2]), std::string(key[3])});
  return sums;
}

}  // namespace paths_align::profile
