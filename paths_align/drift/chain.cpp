#include "drift/chain.h"

#include <algorithm>
#include <unordered_set>

#include "match/finder.h"

namespace paths_align::drift {
namespace {

bool same_rules(const Step& a, const Step& b) {
  return std::ranges::equal(a.rules, b.rules, [](const match::Rule& x, const match::Rule& y) {
    return x.from.text() == y.from.text() && x.to.text() == y.to.text();
  });
}

std::string spelled_out(const Step& step) {
  std::string text;
  for (const match::Rule& rule : step.rules)
    text += rule.from.text() + '\0' + rule.to.text() + '\0';
  return text;
}

}  // namespace

Chain chain_of(const char* source, match::Stage rules) {
  return rules.empty() ? Chain() : Chain{{source, std::move(rules)}};
}

bool same_chain(const Chain& a, const Chain& b) { return std::ranges::equal(a, b, same_rules); }

void extend(Chain& chain, const Chain& later) {
  std::unordered_set<std::string> present;
  std::string last_move;
  for (const Step& step : chain) {
    const std::string& text = *present.insert(spelled_out(step)).first;
    if (step.source != kAlias) last_move = text;
  }
  for (const Step& step : later) {
    const std::string text = spelled_out(step);
    const bool repeats = step.source == kAlias ? present.contains(text) : text == last_move;
    if (!repeats && !step.rules.empty()) chain.push_back(step);
  }
}

match::Matcher matcher_for(std::span<const Step> steps) {
  std::vector<match::Stage> stages;
  for (const Step& step : steps) stages.push_back(step.rules);
  return match::Matcher(std::move(stages));
}

match::Path destination(const match::Matcher& rules, const match::Path& path) {
  return match::moved(rules, path).value_or(path);
}

bool is_auxiliary(const match::Rule& rule, const match::Stage& stage) {
  if (rule.from.text() == rule.to.text()) return true;
  for (const match::Rule& earlier : stage) {
    if (&earlier == &rule) break;
    const std::optional<match::Path> carried = rule.from.moved(earlier.from, earlier.to);
    if (carried && carried->text() == rule.to.text()) return true;
  }
  return false;
}

}  // namespace paths_align::drift
