
#include <algorithm>

#include "drift/alias.h"
#include "support/lists.h"

namespace paths_align::drift {
namespace {

using match::Path;
using match::Rule;

// A chain read as events in time. Aliases are standing rules, and so tell of no event.
class History {
 public:
  History(Chain steps, const DiskQuestions& disk) : steps_(std::move(steps)), disk_(disk) {
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      if (steps_[i].source != kAlias) moves_.push_back(i);
    }
  }

  // Where a path that was stored just before that step is today.
  Path today(const Path& path, std::size_t step) const {
    return step == steps_.size() ? path
                                 : destination(matcher_for(std::span(steps_).subspan(step)), path);
  }

  bool may_catch_newer_paths(std::size_t step, const Rule& rule) const {
    const auto would_go_astray = [&](const Path& path, std::size_t stored_before) {
      return !today(path, step).same_as(today(path, stored_before));
    };
    if (disk_.is_old_in_use(steps_[step], rule) && would_go_astray(rule.from, steps_.size()))
      return true;
    for (auto later = std::ranges::upper_bound(moves_, step); later != moves_.end(); ++later) {
      for (const Rule& move : steps_[*later].rules) {
        if (rule.from.contains(move.from) && would_go_astray(move.from, *later)) return true;
        if (rule.from.contains(move.to)) {
          if (would_go_astray(move.to, *later + 1)) return true;
        } else if (move.to.contains(rule.from) && would_go_astray(rule.from, *later + 1)) {
          if (disk_.exists(today(rule.from, *later + 1))) return true;
        }
      }
    }
    return false;
  }

 private:
  Chain steps_;
  std::vector<std::size_t> moves_;
  const DiskQuestions& disk_;
};

// Whoever repeats a migration has said what its OLD means.
bool is_repeated(const Rule& rule, const Chain& later) {
  return std::ranges::any_of(later, [&](const Step& step) {
    return step.source == kArgument && step.rules[0].from.same_as(rule.from) &&
           step.rules[0].to.same_as(rule.to);
  });
}

// A path that an earlier rule has just rewritten is old beyond doubt, and must still get `held`.
void lead_past(std::span<Step> earlier, const Rule& held) {
  std::vector<Alias> rules;
  std::vector<std::pair<std::size_t, std::size_t>> places;  // of each: its step, and where in that
  for (std::size_t step = 0; step < earlier.size(); ++step) {
    for (std::size_t i = 0; i < earlier[step].rules.size(); ++i) {
      rules.push_back({earlier[step].rules[i].from, earlier[step].rules[i].to});
      places.emplace_back(step, i);
    }
  }
  for (const Shortcut& shortcut : shortcuts_past(rules, {held.from, held.to})) {
    const auto [step, index] = places[shortcut.index];
    match::Stage& stage = earlier[step].rules;
    if (shortcut.to) stage[index].to = *shortcut.to;
    for (const Alias& part : shortcut.before) stage.push_back({part.from, part.to});
  }
}

}  // namespace

match::Stage hold_back_reused(Chain& missed, const Chain& later, const DiskQuestions& disk) {
  Chain all = missed;
  add_all(all, later);
  const History history(std::move(all), disk);
  match::Stage held;
  for (std::size_t step = 0; step < missed.size(); ++step) {
    std::erase_if(missed[step].rules, [&](const Rule& rule) {
      if (!history.may_catch_newer_paths(step, rule)) return false;
      if (!is_repeated(rule, later)) held.emplace_back(rule).to = history.today(rule.from, step);
      lead_past(std::span(missed).first(step), rule);
      return true;
    });
  }
  std::erase_if(missed, [](const Step& step) { return step.rules.empty(); });
  return held;
}

}  // namespace paths_align::drift
