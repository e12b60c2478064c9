#include <algorithm>
#include <array>
#include <iterator>
#include <map>
#include <memory>
#include <utility>

#include "drift/drift.h"
#include "run/runs.h"
#include "run/typed_move.h"
#include "run/workspace/commands.h"
#include "run/workspace/mentions.h"
#include "run/workspace/recovery.h"
#include "run/workspace/retries.h"
#include "run/workspace/unhealed.h"
#include "support/failure.h"
#include "support/lists.h"

// What paths_migrate does in a workspace: migrate, undo, and list or forget aliases.
namespace paths_align::run {
namespace {

using drift::Alias;
using selection::kAliasTableName;

void warn_if_absent(const Session& session, const match::Path& to) {
  if (selection::may_exist(session.fs, to)) return;
  session.warn(ProblemKind::not_found, to.text() +
                                           " does not exist here. If that is a mistake, "
                                           "paths_migrate --undo takes a real run back");
}

// Recording can make an earlier alias lead further. It is still the same one, paused or not.
void keep_watching(const drift::AliasTable& table, std::vector<drift::WatchedAlias>& watched) {
  std::map<std::string_view, const match::Path*> new_of;
  for (const Alias& alias : table.aliases()) new_of.emplace(alias.from.text(), &alias.to);
  for (drift::WatchedAlias& each : watched) {
    const auto found = new_of.find(each.alias.from.text());
    if (found != new_of.end()) each.alias.to = *found->second;
  }
}

void record(const Session& session, const Alias& move, Work& work) {
  if (move.from.contains(move.to)) {
    return session.warn(ProblemKind::alias,
                        move.text() + " was not recorded: " +
                            (move.to.contains(move.from)
                                 ? "an alias cannot tell these two spellings apart"
                                 : "an alias into its own subfolder would catch tomorrow's paths"),
                        session.location.absolute(kAliasTableName));
  }
  work.intent.table_edit.record = move;
  work.table = edit_table(session, work.intent.table_edit);
  if (!work.table.table) return;
  std::erase_if(work.memory.aliases,
                [&](const auto& watched) { return watched.alias.from.same_as(move.from); });
  keep_watching(*work.table.table, work.memory.aliases);
  drift::Memory fresh;
  judge_aliases(session, {move}, fresh);
  add_all(work.memory.aliases, fresh.aliases);
}

// Takes the chosen steps from the rules of left files. Returns whether there were any.
bool cancel_retries(const Session& session, drift::Memory& memory,
                    const std::function<bool(const drift::Step&)>& is_chosen) {
  bool found = false;
  for (auto retry = memory.retries.begin(); retry != memory.retries.end();) {
    drift::Chain chain = *retry->second.chain;
    const bool cancelled = std::erase_if(chain, is_chosen) > 0;
    found = found || cancelled;
    const bool is_done = cancelled && chain.empty();
    if (cancelled) retry->second.chain = std::make_shared<const drift::Chain>(std::move(chain));
    retry = is_done ? memory.retries.erase(retry) : std::next(retry);
  }
  if (found) {
    session.report.notes.push_back(std::string(session.dry_run ? "Would cancel" : "Cancelled") +
                                   " the retry of files that a migration had left.");
  }
  return found;
}

// A migration that left every file has no run to undo, but would still reach them later.
void cancel_migrations(const Session& session, const State& state) {
  Work work(session, state);
  const auto is_typed = [](const drift::Step& step) { return step.source == drift::kArgument; };
  if (cancel_retries(session, work.memory, is_typed)) work.perform_alone();
}

// Listing writes nothing, unless there is a run to finish first.
void with_state_to_list(Session& session, const std::function<void(State&)>& body) {
  session.require_workspace();
  if (!state_folder_of(session).is_interrupted()) session.dry_run = true;
  with_state(session, body);
}

// A file that has missed earlier moves must get those first. If it does not hold OLD, the
// migration leaves it alone, and only adds its own rule to those that it is waiting for.
void add_jobs(const Session& session, std::vector<selection::FoundFile> files, Retries& retries,
              Work& work) {
  work.jobs.reserve(files.size());
  std::vector<selection::FoundFile> waiting;
  for (selection::FoundFile& file : files) {
    if (retries.is_due(file.key)) {
      waiting.push_back(std::move(file));
    } else {
      work.jobs.push_back({std::move(file.key), 0, file.is_link});
    }
  }
  const std::vector<Mentions> mentions =
      find_mentions(session, waiting, work.intent.chains[0][0].rules);
  for (std::size_t i = 0; i < waiting.size(); ++i) {
    const std::uint32_t chain =
        mentions[i].may_hold_any() ? retries.chain_for(waiting[i].key, 0) : 0;
    work.jobs.push_back({std::move(waiting[i].key), chain, waiting[i].is_link});
  }
}

void migrate_files(const Session& session, const State& state, const TypedMove& typed) {
  const Alias& move = typed.real;
  Work work(session, state);
  Retries retries(session, state.memory, work, Retries::Folders::kept);
  Survey survey{session.find_files({.marker_name = selection::kDialogueName})};
  drift::Chain chain{{drift::kArgument, rules_for_migration(session, move, retries, survey, work)}};
  drift::add_rules(chain[0].rules, {{typed.shown.from, typed.shown.to}});
  drift::SiblingFinder(session.fs).fill(chain[0].rules);
  work.add_chain(chain);
  work.memory.follow(chain);
  warn_if_absent(session, move.to);

  if (session.options.record) record(session, move, work);
  if (const drift::TableEdit& edit = work.intent.table_edit; !edit.drift.empty()) {
    if (!edit.record) work.table = edit_table(session, edit);
    if (!work.table.table) work.remember_left(std::string(kAliasTableName), edit.drift);
  }

  add_jobs(session, std::move(survey.found.files), retries, work);
  for (const selection::Obstacle& folder : survey.found.unreadable)
    retries.leave_folder(folder.problem.path, 0);
  retries.finish();
  work.hidden = std::move(survey.found.hidden);
  if (work.jobs.empty()) explain_empty_selection(session, true);
  if (session.options.check && work.jobs.empty())
    session.report.problems.push_back(nothing_to_check());
  work.perform_alone();

  // What was typed comes after whatever some files had missed.
  std::vector<Report::Rule>& rules = session.report.rules;
  std::stable_partition(rules.begin(), rules.end(), [&](const Report::Rule& rule) {
    return rule.old_path != move.from.text() || rule.new_path != move.to.text();
  });
}

}  // namespace

Report migrate_workspace(os::FileSystem& fs, std::string_view old_path, std::string_view new_path,
                         const Options& options) {
  return run_session(fs, options, RootNeed::unless_workspace_given, [&](Session& session) {
    const TypedMove move = typed_move(fs, old_path, new_path);
    with_state(session, [&](const State& state) { migrate_files(session, state, move); });
  });
}

Report undo_in_workspace(os::FileSystem& fs, const Options& options) {
  return run_session(fs, options, RootNeed::unless_workspace_given, [&](Session& session) {
    with_state(session, [&](const State& state) {
      // Whoever repeats an undo that was cut short does not mean to go back a second run.
      if (state.finished_an_undo || state.folder.is_interrupted()) return;
      const std::vector<commit::RunNumber> runs = state.folder.runs(commit::Phase::done);
      if (runs.empty()) return cancel_migrations(session, state);
      Report& report = session.report;
      report.rules.clear();  // of a run that was only finished to be undone
      report.files.clear();
      undo_run(session, state.folder, runs.back(), commit::Phase::done);
    });
  });
}

Report history_of_workspace(os::FileSystem& fs, const Options& options) {
  return run_session(fs, options, RootNeed::unless_workspace_given, [&](Session& session) {
    session.report.history.emplace();
    with_state_to_list(session, [&](State& state) {
      ledger_of(session, state.folder).list_history(state.folder.runs(commit::Phase::done));
    });
  });
}

Report prune_workspace(os::FileSystem& fs, const Options& options) {
  return run_session(fs, options, RootNeed::unless_workspace_given, [&](Session& session) {
    with_state(session, [&](const State& state) {
      ledger_of(session, state.folder).prune(state.folder.all_runs());
    });
  });
}

Report list_aliases(os::FileSystem& fs, const Options& options) {
  return run_session(fs, options, RootNeed::unless_workspace_given, [&](Session& session) {
    session.report.aliases.emplace();
    with_state_to_list(session, [&](State& state) {
      const TableFile file = edit_table(session, {});
      if (!file.table) return;
      const std::vector<Alias>& aliases = file.table->aliases();
      const std::vector<AliasState> states = judge_aliases(session, aliases, state.memory);
      constexpr std::array kNames{"active", "skipped", "paused"};
      for (std::size_t i = 0; i < aliases.size(); ++i) {
        session.report.aliases->push_back({aliases[i].from.text(), aliases[i].to.text(),
                                           kNames.at(static_cast<std::size_t>(states[i]))});
      }
    });
  });
}

Report forget_alias(os::FileSystem& fs, std::string_view old_path, const Options& options) {
  return run_session(fs, options, RootNeed::unless_workspace_given, [&](Session& session) {
    const match::Path from = selection::typed_path(old_path);
    with_state(session, [&](const State& state) {
      Work work(session, state);
      work.intent.table_edit.forget = from;
      work.table = edit_table(session, work.intent.table_edit);
      if (!work.table.table) return;
      const auto is_from = [&](const drift::Step& step) {
        return step.source != drift::kDrift && !step.rules.empty() &&
               step.rules[0].from.same_as(from);
      };
      const bool had_doubts = std::erase_if(work.memory.doubts, [&](const drift::Doubt& doubt) {
                                return doubt.rule.from.same_as(from);
                              }) > 0;
      if (had_doubts) {
        session.report.notes.push_back(std::string(session.dry_run ? "Would stop" : "Stopped") +
                                       " warning of paths under " + from.text() + ".");
      }
      if (!cancel_retries(session, work.memory, is_from) && !had_doubts &&
          !work.table.table->changed()) {
        throw Failure(ProblemKind::usage,
                      "no alias has " + from.text() + " as its OLD. See paths_migrate --list");
      }
      std::erase_if(work.memory.aliases,
                    [&](const auto& watched) { return watched.alias.from.same_as(from); });
      work.perform_alone();
    });
  });
}

}  // namespace paths_align::run
