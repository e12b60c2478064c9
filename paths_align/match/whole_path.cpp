
#include <algorithm>
#include <string>

#include "match/finder.h"

namespace paths_align::match {

std::optional<Path> moved(const Matcher& rules, const Path& path) {
  const std::string& text = path.text();
  Finder finder;
  finder.reset(rules, text);
  const std::span<const Finding> findings = finder.next();
  if (findings.empty() || findings[0].head.begin != 0 || !findings[0].replaces()) {
    return std::nullopt;
  }
  // Text has to guess where the rest of the path ends. Here all of it is known to be the path's.
  const Edit& head = findings[0].head;
  std::string rest = text.substr(head.end);
  if (path.is_windows()) std::ranges::replace(rest, '\\', '/');
  return Path::parse(head.text + rest);
}

}  // namespace paths_align::match
