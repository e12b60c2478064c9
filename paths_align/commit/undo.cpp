#include "commit/undo.h"

#include <algorithm>
#include <set>
#include <utility>

#include "commit/kept_runs.h"
#include "plan/undo.h"
#include "support/files.h"

namespace paths_align::commit {
namespace {

void apply_undo(Transaction& transaction, std::vector<plan::Operation> operations, Undone& undone) {
  transaction.publish(std::move(operations));
  // The report counts what was really put back, not what was planned.
  for (Undone::File& file : undone.files) file.outcome.replacements = 0;
  for (Setback& setback : transaction.apply()) {
    undone.files.push_back(
        {setback.file, plan::Role::ordinary, {.problems = {std::move(setback.fault)}}});
  }
  for (const plan::Operation& operation : transaction.journal().operations) {
    if (!operation.is_applied) continue;
    if (operation.action == plan::Action::rename) ++undone.names;
    if (operation.replacements == 0) continue;
    undone.files.push_back(
        {operation.file, operation.role, {.replacements = operation.replacements}});
  }
  transaction.finish(transaction.journal().memory_after);
}

}  // namespace

Undone undo(const Context& context, RunNumber run, const Journal& journal,
            const UndoOptions& options) {
  if (const std::optional<Phase> phase = phase_of(context, run); phase && !options.dry_run) {
    // First, so that lines which reached a displaced file are in the files that are planned.
    Salvage salvage;
    release_copies(context, run, *phase, salvage);
    salvage.report_to(context.report);
  }
  Transaction transaction(context);
  Journal& own = transaction.journal();
  own.intent = journal.intent;
  own.memory_after = options.memory;
  own.places = journal.places;
  own.undoes = run;
  own.undoes_failed_groups = !journal.failed_groups.empty();

  Undone undone;
  plan::Planner planner(transaction.planning(options.dry_run, options.check_cancelled));
  const auto note = [&](const plan::FileRef& file, plan::Role role, store::Outcome& outcome) {
    if (std::ranges::any_of(outcome.problems, may_pass)) own.is_undo_incomplete = true;
    undone.files.push_back({file, role, std::move(outcome)});
  };
  plan::plan_undo(planner, own.places,
                  {context.state.run_folder(run), journal.operations, options.is_chosen,
                   options.collect_changes, note});
  options.plan_more(planner, own.places);
  undone.places = own.places;
  std::vector<plan::Operation> operations = planner.take_operations();
  if (options.dry_run) {
    undone.names = static_cast<std::size_t>(
        std::ranges::count(operations, plan::Action::rename, &plan::Operation::action));
  } else {
    options.check_cancelled();
    apply_undo(transaction, std::move(operations), undone);
  }
  return undone;
}

bool may_pass(const store::Fault& fault) {
  return fault.kind != "changed" && fault.kind != "state";
}

std::vector<Setback> take_back_failed_groups(const Context& context, RunNumber run,
                                             const Journal& journal) {
  const auto has_failed = [&](const plan::Operation& operation) {
    return std::ranges::count(journal.failed_groups, operation.group) > 0;
  };
  Undone undone =
      undo(context, run, journal, {.memory = journal.memory_after, .is_chosen = has_failed});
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
  std::set<std::pair<std::string, std::string>> renamed_back;
  const auto path = [](const Journal& of, const plan::FileRef& name) {
    return with_slashes(of.places.absolute(name));
  };
  for (const plan::Operation& operation : undoing.operations) {
    if (operation.action != plan::Action::rename) continue;
    renamed_back.emplace(path(undoing, operation.to), path(undoing, operation.file));
  }
  // Content that is back already may stay listed, since a second undo recognises it. Names may not.
  std::erase_if(journal.operations, [&](const plan::Operation& operation) {
    const bool has_failed = std::ranges::count(journal.failed_groups, operation.group) > 0;
    return (has_failed && !undoing.is_undo_incomplete) ||
           (operation.action == plan::Action::rename &&
            renamed_back.contains({path(journal, operation.file), path(journal, operation.to)}));
  });

  if (journal.operations.empty()) {
    fs.remove(file);
  } else {
    const std::string staged = join(context.state.run_folder(run), "journal");
    journal.failed_groups.clear();
    write_file(fs, staged, to_text(journal));
    fs.flush({staged}, {});
    fs.rename(staged, file);
    fs.flush({}, {context.state.runs_folder(), context.state.run_folder(run)});
    if (phase != Phase::done) fs.rename(file, context.state.journal_file(run, Phase::done));
  }
  fs.flush({}, {context.state.runs_folder()});
}

}  // namespace paths_align::commit
