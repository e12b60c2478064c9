#include "run/workspace/retries.h"

#include <algorithm>

#include "drift/alias.h"
#include "drift/path_set.h"
#include "run/workspace/mentions.h"
#include "support/files.h"

namespace paths_align::run {

using drift::Chain;

const Retries::Entry* Retries::nearest(std::string_view key) const {
  const auto is_drift = [](const drift::Step& step) { return step.source == drift::kDrift; };
  for (; !key.empty() && !before_.retries.empty(); key = parent_of(key)) {
    const auto entry = before_.retries.find(key);
    if (entry == before_.retries.end()) continue;
    const bool is_ruled_out =
        !session_.options.drift && std::ranges::any_of(*entry->second.chain, is_drift);
    return is_ruled_out ? nullptr : &*entry;
  }
  return nullptr;
}

bool Retries::is_as_it_was_left(const Entry& entry) const {
  return entry.second.stamp && entry.second.stamp == stamp_of(session_, entry.first);
}

Retries::Stale Retries::is_known_to_be_stale(std::string_view key,
                                             const selection::Location& stored) const {
  const auto was_held_back = [&](const drift::Doubt& doubt) {
    return doubt.key == key && doubt.rule.from.contains(stored.workspace);
  };
  if (std::ranges::any_of(before_.doubts, was_held_back)) return Stale::unclear;
  const Entry* const entry = nearest(key);
  if (entry == nullptr || entry->first != key) return Stale::no;
  for (const drift::Step& step : *entry->second.chain) {
    for (const match::Rule& rule : step.rules) {
      if (!rule.from.contains(stored.workspace)) continue;
      if (is_as_it_was_left(*entry)) return Stale::yes;
      if (is_old_in_use(step, rule)) return Stale::unclear;
    }
  }
  return Stale::no;
}

std::uint32_t Retries::chain_for(std::string_view key, std::uint32_t current) {
  const Entry* const entry = nearest(key);
  if (entry == nullptr) return current;
  if (entry->first == key || folders_ == Folders::finished) tried_.insert(entry->first);

  const Chain& missed = *entry->second.chain;
  const bool is_unchanged = is_as_it_was_left(*entry);
  const auto [merged, is_new] = merged_.try_emplace({&missed, current, is_unchanged});
  if (is_new) merged->second = merge(missed, current, is_unchanged);
  for (const match::Rule& rule : merged->second.held_back)
    doubts_.push_back({std::string(key), rule});
  return merged->second.chain;
}

std::uint32_t Retries::chain_for_saved(std::string_view key, std::uint32_t interrupted) {
  const auto [entry, is_new] = for_saved_.try_emplace(interrupted);
  Merged& merged = entry->second;
  if (is_new) merged = merge(work_.intent.whole_chain(interrupted), work_.add_chain({}), false);
  for (const match::Rule& rule : merged.held_back) doubts_.push_back({std::string(key), rule});
  return merged.chain;
}

Retries::Merged Retries::merge(Chain missed, std::uint32_t current, bool is_unchanged) {
  const Chain later = work_.intent.whole_chain(current);
  Merged merged{current};
  if (!is_unchanged) {
    merged.held_back = drift::hold_back_reused(
        missed, later,
        {[this](const match::Path& path) { return selection::may_exist(session_.fs, path); },
         [this](const auto& step, const auto& rule) { return is_old_in_use(step, rule); }});
  }
  drift::extend(missed, later);
  if (!drift::same_chain(missed, later)) merged.chain = work_.add_chain(std::move(missed));
  return merged;
}

bool Retries::is_old_in_use(const drift::Step& step, const match::Rule& rule) const {
  if (!selection::may_exist(session_.fs, rule.from)) return false;
  if (step.source != drift::kDrift) return true;
  // An old root is also still there if the new one lies in it, or is a copy of it.
  const selection::Location& now = session_.location;
  const std::optional<match::Path> workspace = now.workspace.moved(now.top(), rule.from);
  return !drift::overlap(rule.from, rule.to) &&
         !(workspace && selection::may_exist(session_.fs, *workspace));
}

void Retries::leave_folder(const std::string& key, std::uint32_t current) {
  unreadable_.emplace_back(key, chain_for(key, current));
}

void Retries::finish() {
  auto& retries = work_.memory.retries;
  for (auto entry = retries.begin(); entry != retries.end();) {
    // A file that is missing once may only be in the middle of a save.
    const bool is_missing =
        !selection::may_exist(session_.fs, session_.location.path_of(entry->first));
    const bool was_missing = std::exchange(entry->second.was_missing, is_missing);
    const bool is_done = tried_.contains(entry->first) || (is_missing && was_missing);
    entry = is_done ? retries.erase(entry) : std::next(entry);
  }
  work_.memory.extend_retries(work_.intent.chains.at(0));
  for (const auto& [key, chain] : unreadable_)
    work_.remember_left(key, work_.intent.whole_chain(chain));
  warn_of_held_rules();
}

void Retries::warn_of_held_rules() {
  for (drift::Doubt& doubt : warn_of_held_retries(session_, doubts_))
    work_.memory.doubts.push_back(std::move(doubt));
}

}  // namespace paths_align::run
