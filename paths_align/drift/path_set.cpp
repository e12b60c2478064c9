#include "drift/path_set.h"

#include <string_view>

#include "match/unicode.h"

namespace paths_align::drift {

std::u32string path_key(const match::Path& path) {
  std::string text = path.without_last(path.names().size()).text() + '\0';
  for (const std::string& name : path.names()) text += name + '\0';
  return match::comparison_key(text, path.is_windows());
}

std::vector<std::size_t> PathSet::holding(const match::Path& path) const {
  std::vector<std::size_t> found;
  const std::u32string key = numbers_.empty() ? U"" : path_key(path);
  for (std::u32string_view above = key; !above.empty(); above.remove_suffix(1)) {
    const auto entry = above.back() == 0 ? numbers_.find(above) : numbers_.end();
    if (entry != numbers_.end()) found.push_back(entry->second);
  }
  return found;
}

bool PathSet::overlaps(const match::Path& path) const {
  const std::u32string key = path_key(path);
  const auto below = numbers_.lower_bound(key);
  return (below != numbers_.end() && below->first.starts_with(key)) || !holding(path).empty();
}

}  // namespace paths_align::drift
