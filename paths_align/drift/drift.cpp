#include "drift/drift.h"

#include <algorithm>
#include <span>
#include <utility>

#include "support/text.h"

namespace paths_align::drift {
namespace {

using match::Path;

std::optional<Path> without_ending(const Path& path, std::span<const std::string> ending) {
  const auto same = [&](const std::string& a, const std::string& b) {
    return match::same_name(a, b, path.is_windows());
  };
  if (ending.size() > path.names().size() ||
      !std::equal(ending.rbegin(), ending.rend(), path.names().rbegin(), same)) {
    return std::nullopt;
  }
  return path.without_last(ending.size());
}

bool is_short(const Path& path) {
  return !path.is_share() && path.names().size() <= (path.is_windows() ? 0U : 1U);
}

// With the rules that it needs if one of the two folders lies in the other.
void add_move(os::FileSystem& fs, const match::Rule& move, match::Stage& rules) {
  if (has_old(rules, move.from)) return;
  rules.push_back(move);
  add_rules(rules, rules_for_nested_move(fs, move));
}

// Letter for letter: a name in another Unicode form may be another folder.
bool is_spelled_alike(const Location& a, const Location& b) {
  return a.same_as(b) && a.workspace.text() == b.workspace.text() &&
         a.top().text() == b.top().text();
}

void add_place(std::vector<Location>& locations, const Location& location) {
  const auto same = [&](const Location& other) { return is_spelled_alike(other, location); };
  if (std::ranges::none_of(locations, same)) locations.push_back(location);
}

bool is_gone(os::FileSystem& fs, const Path& path) {
  return os::answer_or(false, [&] { return !selection::folder_exists(fs, path); });
}

}  // namespace

match::Rule guarded_rule(os::FileSystem& fs, const Path& from, const Path& to) {
  match::Rule rule{from, to};
  if (is_short(from)) {
    rule.next_names.emplace();
    for (os::DirectoryEntry& entry : fs.list(to.text())) {
      rule.next_names->push_back(std::move(entry.name));
    }
    std::ranges::sort(*rule.next_names);
  }
  return rule;
}

std::optional<Location> stored_location(const Path& path, std::string_view folder,
                                        const Location& current) {
  const bool names_the_file =
      !path.names().empty() && equal_ignoring_case(path.names().back(), selection::kDialogueName);
  std::vector<std::string> place;
  while (!folder.empty()) place.emplace_back(take_until(folder, '/'));
  const std::optional<Path> workspace =
      without_ending(path.without_last(names_the_file ? 1 : 0), place);
  if (!workspace) return std::nullopt;

  place = {"workspace"};
  if (current.top().contains(current.workspace)) {
    const std::vector<std::string>& names = current.workspace.names();
    place.assign(names.begin() + std::ssize(current.top().names()), names.end());
  }
  return Location{without_ending(*workspace, place), *workspace};
}

match::Stage drift_rules(os::FileSystem& fs, const Location& stored, const Location& current) {
  match::Stage rules;
  const bool was_at_the_top = stored.root && stored.root->text() == "/";
  if (stored.root && !was_at_the_top && !selection::same_folder(fs, *stored.root, current.top())) {
    add_move(fs, guarded_rule(fs, *stored.root, current.top()), rules);
    const std::optional<Path> carried = stored.workspace.moved(*stored.root, current.top());
    if (carried && carried->same_as(current.workspace)) return rules;
  }

  if (stored.workspace.text() == "/") return rules;
  if (!selection::same_folder(fs, stored.workspace, current.workspace)) {
    add_move(fs,
             was_at_the_top ? match::Rule{stored.workspace, current.workspace}
                            : guarded_rule(fs, stored.workspace, current.workspace),
             rules);
  } else if (!rules.empty() && stored.root->contains(stored.workspace)) {
    // The root left its workspace behind. The longer rule wins, and keeps those paths as they are.
    add_rules(rules, {{stored.workspace, stored.workspace}});
  }
  return rules;
}

match::Stage moves_since_last_run(os::FileSystem& fs, const Location& current, Memory& memory) {
  std::vector<Location> names = std::exchange(memory.other_names, {});
  if (memory.location) names.push_back(*memory.location);
  match::Stage moves;
  for (const Location& name : names) {
    const match::Stage rules = drift_rules(fs, name, current);
    add_rules(moves, rules);
    rules.empty() ? note_other_name(name, current, memory) : add_place(memory.earlier, name);
  }
  memory.location.reset();
  settle_at(current, memory);
  return moves;
}

match::Stage rules_from_earlier_roots(os::FileSystem& fs, const Location& current,
                                      const Memory& memory) {
  match::Stage all;
  for (const Location& earlier : memory.earlier) {
    match::Stage rules = drift_rules(fs, earlier, current);
    std::erase_if(rules, [&](const match::Rule& rule) { return !is_gone(fs, rule.from); });
    add_rules(all, rules);
  }
  return all;
}

void settle_at(const Location& current, Memory& memory) {
  if (memory.location) add_place(memory.earlier, *memory.location);
  memory.location = current;
  const auto is_current = [&](const Location& other) { return is_spelled_alike(other, current); };
  std::erase_if(memory.earlier, is_current);
  std::erase_if(memory.other_names, is_current);
}

void remember_name(const Location& place, Memory& memory) {
  if (!memory.location || !is_spelled_alike(*memory.location, place))
    add_place(memory.other_names, place);
}

void keep_what_was_learnt(Memory& before, const Memory& now) {
  // A first run has asked the dialogues. By the next one, imports might outvote them.
  if (!before.location && !now.earlier.empty()) before.location = now.earlier.front();
  if (now.location) remember_name(*now.location, before);
  for (const Location& name : now.other_names) remember_name(name, before);
  for (const Location& earlier : now.earlier) {
    if (before.location && !is_spelled_alike(*before.location, earlier))
      add_place(before.earlier, earlier);
  }
  for (const WatchedAlias& watched : now.aliases) {
    if (!watched.paused) continue;
    for (WatchedAlias& same : before.aliases) same.paused |= same.alias.same_as(watched.alias);
  }
}

void note_other_name(const Location& stored, const Location& current, Memory& memory) {
  if (!stored.workspace.same_as(current.workspace) ||
      (stored.root && !stored.root->same_as(current.top()))) {
    add_place(memory.other_names, stored);
  }
}

bool has_old(const match::Stage& stage, const Path& from) {
  return std::ranges::any_of(stage,
                             [&](const match::Rule& rule) { return rule.from.same_as(from); });
}

void add_rules(match::Stage& stage, const match::Stage& more) {
  for (const match::Rule& rule : more) {
    if (!has_old(stage, rule.from)) stage.push_back(rule);
  }
}

}  // namespace paths_align::drift
