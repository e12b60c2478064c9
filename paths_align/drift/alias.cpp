#include "drift/alias.h"

#include <algorithm>

#include "drift/drift.h"
#include "drift/path_set.h"

namespace paths_align::drift {

Alias after_drift(const Alias& alias, const Chain& drift, const match::Matcher& rules) {
  Alias after{destination(rules, alias.from), destination(rules, alias.to)};
  const auto starts_there = [&](const Step& step) { return has_old(step.rules, alias.from); };
  if (after.from.same_as(after.to) && std::ranges::any_of(drift, starts_there))
    after.from = alias.from;
  return after;
}

std::vector<Shortcut> shortcuts_past(std::span<const Alias> earlier, const Alias& leaving) {
  std::vector<Shortcut> shortcuts;
  for (std::size_t index = earlier.size(); index-- > 0;) {
    const Alias& alias = earlier[index];
    if (!overlap(alias.to, leaving.from)) continue;
    const match::Path& shared = alias.to.contains(leaving.from) ? leaving.from : alias.to;
    const std::span<const Alias> between = earlier.subspan(index + 1);
    const auto takes_it_first = [&](const Alias& other) { return other.from.contains(shared); };
    if (std::ranges::any_of(between, takes_it_first)) continue;

    Shortcut& shortcut = shortcuts.emplace_back(Shortcut{index});
    const auto origin_of = [&](const match::Path& path) {
      return path.moved(alias.to, alias.from).value_or(path);
    };
    for (const Alias& other : between) {
      if (shared.contains(other.from))
        shortcut.before.push_back({origin_of(other.from), other.from});
    }
    shortcut.to = alias.to.moved(leaving.from, leaving.to);
    if (!shortcut.to) shortcut.before.push_back({origin_of(leaving.from), leaving.to});
  }
  return shortcuts;
}

}  // namespace paths_align::drift
