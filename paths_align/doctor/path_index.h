#pragma once

#include <cstddef>
#include <string>
#include <unordered_map>
#include <vector>

#include "match/path.h"

namespace paths_align::doctor_detail {

// Numbered folders. Finding those that hold a path takes no longer when there are thousands.
class PathIndex {
 public:
  // False, and the earlier number stays, if the folder is there already.
  bool add(const match::Path& folder, std::size_t number);
  // The numbers of the folders at or above `path`, the deepest first.
  std::vector<std::size_t> holding(const match::Path& path) const;

 private:
  std::unordered_map<std::u32string, std::size_t> numbers_;
};

}  // namespace paths_align::doctor_detail
