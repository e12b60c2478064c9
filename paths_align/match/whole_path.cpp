#include "match/whole_path.h"

#include "match/finder.h"

namespace paths_align::match {

std::optional<Path> moved(const Matcher& rules, const Path& path) {
  const std::string& text = path.text();
  Finder finder;
  finder.reset(rules, text);
  const std::span<const Finding> findings = finder.next();
  if (findings.empty() || findings[0].head.begin != 0 || !findings[0].replaces())
    return std::nullopt;
  const std::size_t end = findings[0].head.end;
  if (end < text.size() && text[end] != (path.is_windows() ? '\\' : '/')) return std::nullopt;
  std::string result;
  append_edited(result, text, 0, text.size(), findings.first(1));
  return result == text ? std::nullopt : Path::parse(result);
}

}  // namespace paths_align::match
