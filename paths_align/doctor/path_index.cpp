#include "doctor/path_index.h"

#include "drift/path_set.h"

namespace paths_align::doctor_detail {

bool PathIndex::add(const match::Path& folder, std::size_t number) {
  return numbers_.try_emplace(drift::path_key(folder), number).second;
}

std::vector<std::size_t> PathIndex::holding(const match::Path& path) const {
  std::vector<std::size_t> found;
  for (std::size_t up = 0; !numbers_.empty() && up <= path.names().size(); ++up) {
    const auto entry = numbers_.find(drift::path_key(path.without_last(up)));
    if (entry != numbers_.end()) found.push_back(entry->second);
  }
  return found;
}

}  // namespace paths_align::doctor_detail
