#pragma once

#include <set>
#include <string>

#include "match/path.h"

namespace paths_align::drift {

// Equal for two paths exactly if Path::same_as() holds. That of a folder begins those below it.
std::u32string path_key(const match::Path& path);

// Whether one lies in the other, or both are the same.
inline bool overlap(const match::Path& a, const match::Path& b) {
  return a.contains(b) || b.contains(a);
}

// Answers for many paths at once, without comparing each.
class PathSet {
 public:
  void add(const match::Path& path) { keys_.insert(path_key(path)); }
  bool overlaps(const match::Path& path) const;

 private:
  std::set<std::u32string, std::less<>> keys_;
};

}  // namespace paths_align::drift
