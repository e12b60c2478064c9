#include "doctor/leftovers.h"

#include "drift/drift.h"
#include "profile/project/record.h"
#include "profile/project/witnesses.h"
#include "run/project/user_runs.h"

namespace paths_align::doctor_detail {

std::vector<match::Path> moved_from(const run::Session& session) {
  Report unused;  // a damaged journal is for the runs with profiles to report
  const run::UserRuns runs({session.fs, session.options, unused, session.names, session.workers},
                           {session.location.top()});
  std::vector<match::Path> places;
  for (const commit::RunNumber number : runs.runs_at(session.location.top())) {
    if (const auto run = runs.try_to_read(number)) places.push_back(run->intent.move.from);
  }
  return places;
}

EarlierRoots::EarlierRoots(const run::Session& session, const drift::Memory& memory,
                           const match::Stage& drift, const profile::ProjectFiles& project) {
  const selection::Location& here = session.location;
  const auto add_place = [&](const selection::Location& place) {
    add(drift::drift_rules(session.fs, place, here));
  };
  const auto add_root = [&](const match::Path& root) {
    add_place({root, here.workspace.moved(here.top(), root).value_or(here.workspace)});
  };
  if (memory.location) add_place(*memory.location);
  for (auto place = memory.earlier.rbegin(); place != memory.earlier.rend(); ++place) {
    add_place(*place);
  }
  if (const auto record = profile::read_own_record(session.fs, here.top())) add_root(record->root);
  std::ranges::for_each(moved_from(session), add_root);
  for (const profile::Witness& witness : profile::find_witnesses(session.fs, here.top(), project)) {
    add_root(witness.root);
  }
  add(drift);
  is_drift_.resize(rules_.size());
  for (const match::Rule& rule : drift) is_drift_[index_.holding(rule.from).front()] = true;
}

std::optional<std::size_t> EarlierRoots::rule_for(std::string_view text) const {
  const std::optional<match::Path> path = match::whole_path(text);
  const std::vector<std::size_t> found = path ? index_.holding(*path) : std::vector<std::size_t>();
  return found.empty() ? std::nullopt : std::optional(found.front());
}

void EarlierRoots::add(const match::Stage& rules) {
  for (const match::Rule& rule : rules) {
    if (index_.add(rule.from, rules_.size())) rules_.push_back(rule);
  }
}

}  // namespace paths_align::doctor_detail
