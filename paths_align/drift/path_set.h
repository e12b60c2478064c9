#pragma once

#include <map>
#include <string>

#include "match/path.h"

namespace paths_align::drift {

// Equal for two paths exactly if Path::same_as() holds. That of a folder begins those below it.
std::u32string path_key(const match::Path& path);

// Whether one lies in the other, or both are the same.
inline bool overlap(const match::Path& a, const match::Path& b) {
  return a.contains(b) || b.contains(a);
}

// Numbered folders. It answers for thousands at once, without comparing each.
class PathSet {
 public:
  // False, and the earlier number stays, if the folder is there already.
  bool add(const match::Path& folder, std::size_t number = 0) {
    return numbers_.try_emplace(path_key(folder), number).second;
  }
  // The numbers of the folders at or above `path`, the deepest first.
  std::vector<std::size_t> holding(const match::Path& path) const;
  bool overlaps(const match::Path& path) const;

 private:
  std::map<std::u32string, std::size_t, std::less<>> numbers_;
};

}  // namespace paths_align::drift
