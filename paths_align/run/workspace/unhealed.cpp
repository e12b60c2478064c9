#include "run/workspace/unhealed.h"

#include <algorithm>
#include <set>

#include "drift/drift.h"
#include "drift/path_set.h"
#include "run/workspace/aliases.h"
#include "support/failure.h"

namespace paths_align::run {
namespace {

using drift::Alias;
using selection::Location;

// Enough dialogues to notice a moved root, and few enough to cost a migration nothing.
constexpr std::size_t kSampledDialogues = 32;

match::Stage rules_from(const Session& session, Location stored) {
  if (!session.location.root) stored.root.reset();  // only the workspace can be compared
  return drift::drift_rules(session.fs, stored, session.location);
}

bool lies_inside(const match::Path& path, const match::Path& folder) {
  return folder.contains(path) && !path.contains(folder);
}

// Reads the dialogues, as far as they can tell something that matters and that the memory does not.
void ask_dialogues(const Session& session, const Alias& move, Survey& survey,
                   drift::Memory& memory) {
  if (!session.location.root) return;
  const auto holds_new = [&](const Location& place) { return place.top().contains(move.to); };
  const auto is_moved = [&](const Location& place) { return move.from.contains(place.workspace); };
  if (!memory.location) read_dialogues(session, {}, survey, kSampledDialogues);
  if (std::ranges::any_of(survey.places, is_moved) ||
      lies_inside(move.from, session.location.top()) ||
      std::ranges::any_of(memory.earlier, holds_new)) {
    read_dialogues(session, memory.location, survey);
    // The migration may destroy this evidence.
    if (!memory.location) memory.location = survey.most_stored(session);
  }
}

// Rules that the next paths_align will apply.
struct Heal {
  match::Stage rules;
  bool is_for_every_file = false;  // or only for some dialogues
};

std::vector<Heal> coming_heals(const Session& session, const Retries& retries, const Survey& survey,
                               const drift::Memory& memory) {
  std::vector<Location> places = memory.other_names;
  if (memory.location) places.push_back(*memory.location);
  const std::size_t remembered = places.size();
  std::set<std::string> seen;
  for (const Location& place : places) seen.insert(place.workspace.text());
  for (std::size_t i = 0; i < survey.origins.size(); ++i) {
    const std::optional<std::size_t> place = survey.origins[i].place;
    const std::string& key = survey.found.markers[i].key;
    // A dialogue.json that no heal can rewrite must not hold up migrations for ever.
    if (place && session.selection.takes(key, false) && !retries.is_due(key) &&
        seen.insert(survey.places[*place].workspace.text()).second) {
      places.push_back(survey.places[*place]);
    }
  }
  std::vector<Heal> heals;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (match::Stage rules = rules_from(session, places[i]); !rules.empty())
      heals.push_back({std::move(rules), i < remembered});
  }
  return heals;
}

// A NEW that is not there, or that shares the old root with OLD, is spelled as before the move. The
// heal is then right to rewrite it.
bool would_misread(const Session& session, const match::Stage& heal, const Alias& move) {
  const match::Rule& rule = heal.front();
  if (rule.from.contains(move.from)) return false;
  if (lies_inside(rule.from, move.to)) {
    return !drift::overlap(rule.from, rule.to) && selection::may_exist(session.fs, rule.from) &&
           !move.from.contains(rule.from);
  }
  return rule.from.contains(move.to) && selection::may_exist(session.fs, move.to) &&
         !drift::destination(match::Matcher({heal}), move.to).same_as(move.to);
}

// Makes the migration and this heal give the same result in either order, or says why they cannot.
void reconcile(const Session& session, const Heal& heal, const Alias& move, match::Stage& rules) {
  const match::Rule& root = heal.rules.front();
  const auto unhealed = [&](const std::string& consequence) {
    return "some files still name the earlier root " + root.from.text() + ", so " + consequence +
           ". Run this first, then migrate again: " + session.command({"paths_align"});
  };
  if (would_misread(session, heal.rules, move)) {
    throw Failure(ProblemKind::drift,
                  unhealed("paths under " + move.to.text() + " would be taken for its own"));
  }
  const std::optional<match::Path> as_stored = move.from.moved(root.to, root.from);
  if (!as_stored || move.from.same_as(root.to)) return;
  if (heal.is_for_every_file && !drift::overlap(root.from, root.to)) {
    if (!as_stored->same_as(move.to)) drift::add_rules(rules, {{*as_stored, move.to}});
  } else if (!session.options.record) {
    session.add_unverified(
        {"", kind_name(ProblemKind::drift), unhealed("their paths may have been missed")});
  }
}

// A folder may move to an alias's OLD and on again before any paths_align has seen it there.
void pause_aliases_at(const Session& session, const match::Path& arrival,
                      const std::vector<Heal>& heals, drift::Memory& memory) {
  if (memory.aliases.empty()) return;
  match::Stage pending;
  for (const Heal& heal : heals) {
    if (heal.is_for_every_file) drift::add_rules(pending, heal.rules);
  }
  const match::Matcher heal({std::move(pending)});
  for (drift::WatchedAlias& watched : memory.aliases) {
    const match::Path old = drift::destination(heal, watched.alias.from);
    if (watched.paused || !drift::overlap(old, arrival) || !selection::may_exist(session.fs, old))
      continue;
    watched.paused = true;
    warn_of_pause(session, watched.alias);
  }
}

// Whether the migration reaches every file that a heal would.
bool reaches_everything(const Session& session, const drift::Memory& memory) {
  const Hash now = session.selection.fingerprint;
  const bool is_usual = memory.selection
                            ? *memory.selection == now
                            : session.options.include.empty() && session.options.exclude.empty();
  return is_usual && session.location.root && !memory.retries.contains(selection::kAliasTableName);
}

// If the migration takes the remembered place to the present one, it is the heal.
void note_root_migration(const Session& session, const Alias& move, Work& work) {
  drift::Memory& memory = work.memory;
  if (!memory.location) return;
  const Location before = *memory.location;
  const auto carried = [&](const match::Path& path) {
    return path.moved(move.from, move.to).value_or(path);
  };
  const Location after{before.root ? std::optional(carried(*before.root)) : std::nullopt,
                       carried(before.workspace)};
  const match::Stage heal = rules_from(session, before);
  if (heal.empty() || !rules_from(session, after).empty()) return;
  drift::remember_name(after, memory);
  if (drift::overlap(move.from, move.to) || !reaches_everything(session, memory)) return;

  drift::settle_at(session.location, memory);
  work.intent.table_edit.drift = drift::chain_of(drift::kDrift, heal);
  memory.follow(work.intent.table_edit.drift);
}

}  // namespace

match::Stage rules_for_migration(const Session& session, const Alias& move, const Retries& retries,
                                 Survey& survey, Work& work) {
  drift::Memory& memory = work.memory;
  ask_dialogues(session, move, survey, memory);
  const std::vector<Heal> heals = coming_heals(session, retries, survey, memory);
  match::Stage rules{{move.from, move.to}};
  for (const Heal& heal : heals) reconcile(session, heal, move, rules);
  // Recording retires such aliases instead.
  if (!session.options.record) pause_aliases_at(session, move.to, heals, memory);

  // Text with an old root's name means something else once that name has been used again.
  const bool leads_here = drift::overlap(move.to, session.location.top());
  const auto is_reused = [&](const match::Path& root) {
    return (root.contains(move.to) && !root.contains(session.location.top())) ||
           (root.same_as(move.from) && !move.to.same_as(session.location.top()));
  };
  std::erase_if(memory.earlier, [&](const Location& place) { return is_reused(place.top()); });
  std::erase_if(memory.doubts, [&](const drift::Doubt& doubt) {
    return doubt.key.empty() && is_reused(doubt.rule.from);
  });

  note_root_migration(session, move, work);
  // The files may name this place from now on, even if it moves again before any heal.
  if (session.location.root && (leads_here || !heals.empty()))
    drift::remember_name(session.location, memory);
  return rules;
}

}  // namespace paths_align::run
