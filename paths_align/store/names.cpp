#include "store/names.h"

#include "support/text.h"

namespace paths_align::store {

bool Names::any_fits(std::string_view name) const {
  for (std::string_view rest = patterns_; !rest.empty();) {
    std::string_view pattern = take_until(rest, ' ');
    std::string_view part = name;
    if (pattern.back() == '*') {
      pattern.remove_suffix(1);
      part = name.substr(0, pattern.size());
    } else if (pattern.front() == '*') {
      pattern.remove_prefix(1);
      part.remove_prefix(name.size() - std::min(name.size(), pattern.size()));
    }
    if (equal_ignoring_case(part, pattern)) return true;
  }
  return false;
}

}  // namespace paths_align::store
