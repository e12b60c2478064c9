#include "commit/undo.h"

#include <algorithm>
#include <set>
#include <utility>

#include "plan/undo.h"
#include "support/files.h"
#include "support/lists.h"

namespace paths_align::commit {
namespace {

// Content that is back already may stay listed, since a second undo recognises it. Names may not.
void drop_renamed_back(Journal& journal, const Journal& undoing) {
  const auto names = [](const Journal& of, const plan::FileRef& from, const plan::FileRef& to) {
    return std::pair(with_slashes(of.places.absolute(from)), with_slashes(of.places.absolute(to)));
  };
  std::set<std::pair<std::string, std::string>> renamed_back;
  for (const plan::Operation& operation : undoing.operations) {
    if (operation.action == plan::Action::rename)
      renamed_back.insert(names(undoing, operation.to, operation.file));
  }
  std::erase_if(journal.operations, [&](const plan::Operation& operation) {
    return operation.action == plan::Action::rename &&
           renamed_back.contains(names(journal, operation.file, operation.to));
  });
}

bool has_failed(const Journal& journal, const plan::Operation& operation) {
  return has_item(journal.failed_groups, operation.group);
}

// `transaction` is the undo, and `journal` that of the run which it takes back.
Undone take_back(const Context& context, Transaction& transaction, const Journal& journal,
                 const UndoOptions& options) {
  Journal& own = transaction.journal();
  if (const std::optional<Phase> phase = phase_of(context, own.undoes); phase && !options.dry_run) {
    // First, so that lines which reached a displaced file are in the files that are planned.
    Salvage salvage;
    release_copies(context, own.undoes, *phase, salvage);
    salvage.report_to(context.report);
  }
  Undone undone;
  plan::Planner planner(
      transaction.planning(options.dry_run, {context.jobs, options.check_cancelled}));
  const auto is_chosen = [&](const plan::Operation& operation) {
    return !own.undoes_failed_groups || has_failed(journal, operation);
  };
  const auto note = [&](const plan::FileRef& file, plan::Role role, store::Outcome& outcome) {
    if (std::ranges::any_of(outcome.problems, may_pass)) own.is_undo_incomplete = true;
    // The report counts what was really put back, not what was planned.
    if (!options.dry_run) outcome.replacements = 0;
    undone.files.push_back({file, role, std::move(outcome)});
  };
  plan::plan_undo(planner, {context.state.run_folder(own.undoes), journal.operations, is_chosen,
                            options.collect_changes, note});
  undone.places = own.places;
  if (options.dry_run) return undone;

  options.check_cancelled();
  if (options.memory) own.memory_after = options.memory(undone);
  transaction.commit(planner.take_operations(), [&](std::vector<Setback> setbacks) {
    for (Setback& setback : setbacks) {
      undone.files.push_back(
          {setback.file, plan::Role::ordinary, {.problems = {std::move(setback.fault)}}});
    }
    for (const plan::Operation& operation : own.operations) {
      if (!operation.is_applied || operation.replacements == 0) continue;
      undone.files.push_back(
          {operation.file, operation.role, {.replacements = operation.replacements}});
    }
  });
  return undone;
}

Undone finish_undo(const Context& context, RunNumber run, Journal own, UndoOptions options) {
  // An undo deletes the other run only when it has nothing more to do.
  const std::optional<Phase> phase = phase_of(context, own.undoes);
  Journal journal = phase ? read_run(context, own.undoes, *phase) : Journal();
  for (plan::PlaceId id = 0; id < std::min(journal.places.all().size(), own.places.all().size());
       ++id) {
    own.places.at(id) = journal.places.at(id);
  }
  own.is_undo_incomplete = false;
  if (!phase) options.memory = nullptr;
  Transaction transaction(context, run, std::move(own));
  transaction.keep_only_applied();
  drop_renamed_back(journal, transaction.journal());
  return take_back(context, transaction, journal, options);
}

}  // namespace

Undone undo(const Context& context, RunNumber run, const Journal& journal,
            const UndoOptions& options) {
  if (journal.undoes != 0) return finish_undo(context, run, journal, options);
  Transaction transaction(context);
  Journal& own = transaction.journal();
  own.intent = journal.intent;
  own.memory_after = journal.memory_after;
  own.places = journal.places;
  own.undoes = run;
  own.undoes_failed_groups = options.only_failed_groups;
  return take_back(context, transaction, journal, options);
}

bool may_pass(const store::Fault& fault) {
  return fault.kind != ProblemKind::changed && fault.kind != ProblemKind::state;
}

std::vector<Setback> take_back_failed_groups(const Context& context, RunNumber run,
                                             const Journal& journal) {
  Undone undone = undo(context, run, journal, {.only_failed_groups = true});
  std::vector<Setback> setbacks;
  for (Undone::File& file : undone.files) {
    for (store::Fault& fault : file.outcome.problems) {
      setbacks.push_back({.path = undone.places.absolute(file.file),
                          .file = file.file,
                          .fault = std::move(fault)});
    }
  }
  return setbacks;
}

void settle_undone_run(const Context& context, const Journal& undoing) {
  os::FileSystem& fs = context.fs;
  const RunNumber run = undoing.undoes;
  const std::optional<Phase> phase = phase_of(context, run);
  if (!phase) return;
  const std::string file = context.state.journal_file(run, *phase);

  Journal journal;
  if (undoing.is_undo_incomplete || undoing.undoes_failed_groups)
    journal = read_run(context, run, *phase);
  drop_renamed_back(journal, undoing);
  if (!undoing.is_undo_incomplete)
    std::erase_if(journal.operations, [&](const auto& one) { return has_failed(journal, one); });
  const bool stays_pending = undoing.undoes_failed_groups;
  if (!stays_pending || !undoing.is_undo_incomplete) journal.failed_groups.clear();

  if (journal.operations.empty() && !stays_pending) {
    fs.remove(file);
  } else {
    context.state.save_journal(run, *phase, journal);
    if (phase != Phase::done && !stays_pending)
      fs.rename(file, context.state.journal_file(run, Phase::done));
  }
  fs.flush({}, {context.state.runs_folder()});
}

}  // namespace paths_align::commit
