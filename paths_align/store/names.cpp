#include "store/input.h"

#include <algorithm>
#include <string>

#include "match/ascii.h"
#include "support/text.h"

namespace paths_align::store {
namespace {

// Every file is asked about every kind, so this must fail fast.
inline bool fits(std::string_view name, std::string_view pattern) {
  const bool any_end = pattern.back() == '*';
  if (!any_end && (name.empty() || (name.back() | 0x20) != (pattern.back() | 0x20))) return false;
  const bool any_start = pattern.front() == '*';
  pattern = pattern.substr(any_start ? 1 : 0, pattern.size() - (any_start || any_end ? 1 : 0));
  if (any_start || any_end ? name.size() < pattern.size() : name.size() != pattern.size()) {
    return false;
  }
  if (any_start) name.remove_prefix(name.size() - pattern.size());
  return std::equal(pattern.begin(), pattern.end(), name.begin(),
                    [](char a, char b) { return match::to_lower(a) == match::to_lower(b); });
}

}  // namespace

bool is_named(const Input& input, std::initializer_list<std::string_view> patterns) {
  const std::string_view name = input.name();
  return std::ranges::any_of(patterns, [name](std::string_view each) { return fits(name, each); });
}

bool fits_any(std::string_view name, std::string_view patterns) {
  while (!patterns.empty()) {
    if (fits(name, take_until(patterns, ' '))) return true;
  }
  return false;
}

bool is_below(const Input& input, std::string_view folder) {
  const std::string_view path = input.path();
  for (auto at = path.find(folder); at != std::string_view::npos; at = path.find(folder, at + 1)) {
    if (match::is_separator(match::byte_at(path, at - 1)) &&
        match::is_separator(match::byte_at(path, at + folder.size()))) {
      return true;
    }
  }
  return false;
}

}  // namespace paths_align::store
