#include "drift/chain.h"

#include <algorithm>

namespace paths_align::drift {
namespace {

using match::Path;
using match::Rule;

bool same_rules(const Step& a, const Step& b) {
  return std::ranges::equal(a.rules, b.rules, [](const Rule& x, const Rule& y) {
    return x.from.text() == y.from.text() && x.to.text() == y.to.text();
  });
}

bool takes(const Rule& rule, const Path& path) {
  if (!rule.from.contains(path)) return false;
  const std::size_t depth = rule.from.names().size();
  if (!rule.next_names || path.names().size() == depth) return true;
  return std::ranges::any_of(*rule.next_names, [&](const std::string& name) {
    return match::same_name(name, path.names()[depth], path.is_windows());
  });
}

const Rule* rule_for(const match::Stage& rules, const Path& path) {
  const Rule* best = nullptr;
  for (const Rule& rule : rules) {
    if (takes(rule, path) && (best == nullptr || best->from.contains(rule.from))) best = &rule;
  }
  const auto has_arrived = [&](const Rule& rule) {
    return best->from.contains(rule.to) && rule.to.contains(path);
  };
  return best == nullptr || std::ranges::any_of(rules, has_arrived) ? nullptr : best;
}

}  // namespace

bool same_chain(const Chain& a, const Chain& b) { return std::ranges::equal(a, b, same_rules); }

void extend(Chain& chain, const Chain& later) {
  const Chain before = chain;
  const auto last_move = std::find_if(before.rbegin(), before.rend(),
                                      [](const Step& step) { return step.source != kAlias; });
  for (const Step& step : later) {
    const auto is_same = [&](const Step& other) { return same_rules(step, other); };
    const bool repeats = step.source == kAlias ? std::ranges::any_of(before, is_same)
                                               : last_move != before.rend() && is_same(*last_move);
    if (!repeats && !step.rules.empty()) chain.push_back(step);
  }
}

Path follow(const Chain& chain, Path path) {
  for (const Step& step : chain) {
    const Rule* rule = rule_for(step.rules, path);
    if (rule == nullptr) continue;
    Path moved = path.moved(rule->from, rule->to).value_or(path);
    if (rule_for(step.rules, moved) == nullptr)
      path = std::move(moved);  // or a rerun would move on
  }
  return path;
}

}  // namespace paths_align::drift
