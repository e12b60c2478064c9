#include "drift/path_set.h"

#include <string_view>

#include "match/unicode.h"

namespace paths_align::drift {

std::u32string path_key(const match::Path& path) {
  std::string text = path.without_last(path.names().size()).text() + '\0';
  for (const std::string& name : path.names()) text += name + '\0';
  return match::comparison_key(text, path.is_windows());
}

bool PathSet::overlaps(const match::Path& path) const {
  const std::u32string key = path_key(path);
  const auto below = keys_.lower_bound(key);
  if (below != keys_.end() && below->starts_with(key)) return true;
  for (std::size_t end = 0; end < key.size(); ++end) {
    if (key[end] == 0 && keys_.contains(std::u32string_view(key).substr(0, end + 1))) return true;
  }
  return false;
}

}  // namespace paths_align::drift
