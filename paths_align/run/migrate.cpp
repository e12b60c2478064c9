#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "drift/siblings.h"
#include "run/recovery.h"
#include "run/rewrite.h"
#include "run/runs.h"
#include "run/workspace_ledger.h"
#include "support/failure.h"

// What paths_migrate does: migrate, undo, and list or forget aliases.
namespace paths_align::run {
namespace {

using drift::Alias;
using selection::kAliasTableName;

Work work_for(const Session& session, const State& state) {
  return {.intent = {.skip_keys = session.selection.skip_keys, .blobs = session.selection.blobs},
          .memory_before = state.memory_text,
          .memory = state.memory};
}

Alias typed_move(std::string_view old_path, std::string_view new_path) {
  Alias move{selection::typed_path(old_path), selection::typed_path(new_path)};
  if (move.from.text() == "/")
    throw Failure("usage", "OLD is /, which every path starts with. Name the folder that moved");
  if (move.from.same_as(move.to))
    throw Failure("usage", "OLD and NEW are the same folder, " + move.to.text());
  return move;
}

void warn_if_absent(const Session& session, const match::Path& to) {
  if (selection::may_exist(session.fs, to)) return;
  session.report.warnings.push_back({"", "not_found",
                                     to.text() + " does not exist here. If that is a mistake, "
                                                 "paths_migrate --undo takes a real run back"});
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
    return session.report.warnings.push_back(
        {std::string(kAliasTableName), "alias",
         move.text() +
             " was not recorded: an alias into its own subfolder would catch tomorrow's paths"});
  }
  work.intent.table_edit.record = move;
  work.table = edit_table(session, work.intent.table_edit);
  if (!work.table.table) return;
  std::erase_if(work.memory.aliases,
                [&](const auto& watched) { return watched.alias.from.same_as(move.from); });
  keep_watching(*work.table.table, work.memory.aliases);
  drift::Memory fresh;
  judge_aliases(session, {move}, fresh);
  work.memory.aliases.insert(work.memory.aliases.end(), fresh.aliases.begin(), fresh.aliases.end());
}

// Takes the chosen steps from the rules of left files. Returns whether there were any.
bool cancel_retries(const Session& session, drift::Memory& memory,
                    const std::function<bool(const drift::Step&)>& is_chosen) {
  bool found = false;
  for (auto left = memory.left.begin(); left != memory.left.end();) {
    const bool cancelled = std::erase_if(left->second.chain, is_chosen) > 0;
    found = found || cancelled;
    left = cancelled && left->second.chain.empty() ? memory.left.erase(left) : std::next(left);
  }
  if (found) {
    session.report.notes.push_back(std::string(session.dry_run ? "Would cancel" : "Cancelled") +
                                   " the retry of files that a migration had left.");
  }
  return found;
}

// A migration that left every file has no run to undo, but would still reach them later.
void cancel_migrations(const Session& session, const State& state) {
  Work work = work_for(session, state);
  const auto is_typed = [](const drift::Step& step) { return step.source == drift::kArgument; };
  if (cancel_retries(session, work.memory, is_typed)) rewrite(session, state.folder, work);
}

// Listing writes nothing, unless there is a run to finish first.
void with_state_to_list(Session& session, const std::function<void(State&)>& body) {
  session.require_workspace();
  if (!state_folder_of(session).is_interrupted()) session.dry_run = true;
  with_state(session, body);
}

}  // namespace

Report migrate(os::FileSystem& fs, std::string_view old_path, std::string_view new_path,
               const Options& options) {
  return run_session(fs, options, RootNeed::unless_workspace_given, [&](Session& session) {
    const Alias move = typed_move(old_path, new_path);
    with_state(session, [&](const State& state) {
      drift::Chain chain{{drift::kArgument, {{move.from, move.to}}}};
      drift::SiblingFinder(fs).fill(chain[0].rules);
      Work work = work_for(session, state);
      work.add_chain(chain);
      warn_if_absent(session, move.to);
      if (options.record) record(session, move, work);
      work.memory.extend_retries(chain);

      selection::Found found = session.find_files();
      for (selection::FoundFile& file : std::exchange(found.files, {})) {
        work.jobs.push_back({std::move(file.key), 0, file.is_link});
      }
      for (const selection::Obstacle& folder : found.unreadable)
        work.remember_left(folder.problem.path, chain);
      work.hidden = std::move(found.hidden);
      if (options.check && work.jobs.empty()) session.report.problems.push_back(nothing_to_check());
      rewrite(session, state.folder, work);
    });
  });
}

Report undo(os::FileSystem& fs, const Options& options) {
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

Report history(os::FileSystem& fs, const Options& options) {
  return run_session(fs, options, RootNeed::unless_workspace_given, [&](Session& session) {
    session.report.history.emplace();
    with_state_to_list(session,
                       [&](State& state) { ledger_of(session, state.folder).list_history(); });
  });
}

Report prune(os::FileSystem& fs, const Options& options) {
  return run_session(fs, options, RootNeed::unless_workspace_given, [&](Session& session) {
    with_state(session, [&](const State& state) { ledger_of(session, state.folder).prune(); });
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
      Work work = work_for(session, state);
      work.intent.table_edit.forget = from;
      work.table = edit_table(session, work.intent.table_edit);
      if (!work.table.table) return;
      const auto is_from = [&](const drift::Step& step) {
        return step.source != drift::kDrift && step.rules.size() == 1 &&
               step.rules[0].from.same_as(from);
      };
      if (!cancel_retries(session, work.memory, is_from) && !work.table.table->changed()) {
        throw Failure("usage",
                      "no alias has " + from.text() + " as its OLD. See paths_migrate --list");
      }
      std::erase_if(work.memory.aliases,
                    [&](const auto& watched) { return watched.alias.from.same_as(from); });
      rewrite(session, state.folder, work);
    });
  });
}

}  // namespace paths_align::run
