#include "run/workspace/recovery.h"

#include <set>
#include <utility>

#include "commit/undo.h"
#include "run/call.h"
#include "run/workspace/retries.h"
#include "support/failure.h"
#include "support/files.h"

namespace paths_align::run {
namespace {

using commit::Phase;
using selection::kAliasTableName;

bool was_saved_since(const Session& session, const plan::Operation& operation,
                     const std::string& key) {
  if (operation.action != plan::Action::replace) return false;
  // Planning it will say why it cannot be read.
  return os::answer_or(false, [&] {
    return content_hash(session.fs, session.location.absolute(key)) != operation.before.hash;
  });
}

// Whatever is not in place is planned afresh, so no staged file has to be trusted, and what the
// application has saved meanwhile is healed too.
void finish_run(const Session& session, const Ledger& ledger, commit::RunNumber number,
                commit::Journal journal) {
  Work work(session, {ledger.context.state, journal.memory_before,
                      drift::read_memory(journal.memory_after).value_or(drift::Memory())});
  work.intent = drift::read_intent(journal.intent).value_or(drift::Intent());
  Run run(ledger, {{number, std::move(journal)}});
  const drift::Memory nothing_left;
  Retries retries(session, nothing_left, work, Retries::Folders::kept);
  std::set<std::string> seen;
  for (const plan::Operation& operation : run.transaction().keep_only_applied()) {
    const std::string key = key_of(operation.file);
    if (!seen.insert(key).second) continue;
    if (key != kAliasTableName) {
      const bool is_link = session.fs.is_link(session.location.absolute(key));
      const std::uint32_t chain = was_saved_since(session, operation, key)
                                      ? retries.chain_for_saved(key, operation.rules)
                                      : operation.rules;
      work.jobs.push_back({key, chain, is_link});
    } else if (!operation.is_applied) {
      work.table = edit_table(session, work.intent.table_edit);
      if (!work.table.table) work.remember_left(key, work.intent.table_edit.drift);
    }
  }
  retries.warn_of_held_rules();
  work.perform_alone(run);
}

void finish_interrupted(const Session& session, State& state) {
  const Ledger ledger = ledger_of(session, state.folder);
  if (session.dry_run) return ledger.report_interruption();
  for (const commit::RunNumber run : state.folder.runs(Phase::pending)) {
    commit::Journal journal = commit::read_run(ledger.context, run, Phase::pending);
    const bool is_undo = journal.undoes != 0;
    is_undo ? ledger.undo(run, journal) : finish_run(session, ledger, run, std::move(journal));
    (is_undo ? state.finished_an_undo : state.finished_a_run) = true;
  }
  for (const commit::RunNumber run : state.folder.runs(Phase::undoing)) {
    undo_run(session, state.folder, run, Phase::undoing);
    state.finished_an_undo = true;
  }
  if (state.finished_an_undo) session.report.notes.emplace_back("Finished an interrupted undo.");
  if (state.finished_a_run) session.report.notes.emplace_back("Finished an interrupted run.");
}

State load_state(const Session& session, commit::StateFolder& folder) {
  State state{folder};
  const auto read_memory = [&] {
    state.memory_text = read_file(session.fs, folder.memory_file()).value_or("");
    return drift::read_memory(state.memory_text);
  };
  std::optional<drift::Memory> memory = read_memory();  // first, as it may be too new
  if (!session.dry_run) folder.remove_abandoned(session.workers.jobs);
  if (folder.is_interrupted()) {
    finish_interrupted(session, state);
    memory = read_memory();
  }
  if (memory) {
    state.memory = std::move(*memory);
  } else {
    session.add_unverified({folder.path(), kind_name(ProblemKind::state),
                            "memory.json is damaged, so earlier roots and files to retry are "
                            "forgotten. Run paths_align --doctor to see if anything is stale"});
  }
  return state;
}

}  // namespace

void undo_run(const Session& session, commit::StateFolder& folder, commit::RunNumber run,
              Phase phase) {
  const Ledger ledger = ledger_of(session, folder);
  const commit::Journal journal = commit::read_run(ledger.context, run, phase);
  const std::string memory_now = read_file(session.fs, folder.memory_file()).value_or("");
  ledger.undo(run, journal, [&](const commit::Undone&) {
    return memory_after_undo(journal.memory_before, memory_now);
  });
}

void with_state(Session& session, const std::function<void(State&)>& body) {
  session.require_workspace();
  require_own_evidence(session);
  commit::StateFolder folder = state_folder_of(session);
  // A read-only workspace with nothing to heal must not fail a boot, so it is still looked at.
  std::optional<Report::Problem> read_only;
  try {
    if (!session.dry_run) folder.lock(kLockPatience, session.workers.check_cancelled);
  } catch (const os::Error& error) {
    if (error.cause() != os::Cause::denied) throw;
    read_only = problem_from(error, "");
    session.dry_run = true;
  }
  State state = load_state(session, folder);
  body(state);

  if (!read_only) return;
  Report& report = session.report;
  const auto is_closed = [&](const Report::File& file) {
    if (!is_at_or_below(file.path, session.location.workspace.text()) &&
        !session.names.project.empty())
      return false;
    report.problems.push_back({file.path, kind_name(ProblemKind::io),
                               "it needs to change, but the workspace is read-only"});
    return true;
  };
  const bool is_stale = std::erase_if(report.files, is_closed) > 0 || report.aliases_changed;
  (is_stale ? report.problems : report.warnings).push_back(*read_only);
  report.aliases_changed = false;
}

}  // namespace paths_align::run
