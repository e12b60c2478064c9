
#include <algorithm>
#include <utility>

#include "commit/undo.h"
#include "drift/path_set.h"
#include "profile/project/project.h"
#include "run/project/move_run.h"
#include "support/failure.h"
#include "support/files.h"

namespace paths_align::run {
namespace {

using match::Path;

// Leaves only whole groups, so that no application is planned in a state that it could not read.
Errand without_failed_groups(UserRuns& runs, UserRun run, bool fails_all) {
  const commit::Context& context = runs.ledger().context;
  for (const plan::Operation& operation : run.journal.operations) {
    std::vector<plan::Group>& failed = run.journal.failed_groups;
    if (fails_all && !has_item(failed, operation.group)) failed.push_back(operation.group);
  }
  settle(runs, run);
  const bool has_failed = !run.journal.failed_groups.empty();
  const profile::Locks locks = hold_applications(runs, run.intent, has_failed);
  if (!has_failed) return {std::move(run.intent), {{run.number, std::move(run.journal)}}};
  // A file that has changed since is no obstacle, as it is about to be planned again.
  for (const commit::Setback& setback : take_back_failed_groups(context, run.number, run.journal)) {
    if (commit::may_pass(setback.fault))
      throw Failure(setback.fault.kind, setback.fault.message, setback.path);
  }
  return {std::move(run.intent),
          {{run.number, commit::read_run(context, run.number, commit::Phase::pending)}}};
}

// A journal of 1.0 does not say what its run was to leave alone, so only its own files are read.
void fill_in_profiles(UserRun& run) {
  MoveIntent& intent = run.intent;
  if (!intent.profiles.empty()) return;
  for (const Report::Application& one : intent.applications) intent.profiles.push_back(one.name);
  for (const plan::Operation& operation : run.journal.operations) {
    if (run.journal.places.at(operation.file.place).name == profile::kProject)
      intent.only.insert(operation.file.relative);
  }
  if (!intent.only.empty()) intent.profiles.emplace_back(profile::kProject);
}

void lead_to(MoveIntent& intent, const Path& here) {
  intent.move = {intent.move.from, here, false, intent.move.is_forced};
  for (profile::Move& earlier : intent.earlier_moves) earlier.to = here;
  if (intent.proven_move)
    intent.proven_move = {intent.proven_move->from, here, false, intent.move.is_forced};
}

void recover_run(UserRuns& runs, UserRun run, const std::optional<profile::Move>& repeated,
                 const std::function<void(Errand)>& perform) {
  fill_in_profiles(run);
  MoveIntent intent = run.intent;
  const Path here = *run.here;
  const bool has_arrived = here.same_as(intent.move.to);
  const bool is_at_old = here.same_as(intent.move.from);
  if (has_arrived || (is_at_old && intent.move.is_pending && repeated && repeated->is_pending &&
                      repeated->from.same_as(here) && repeated->to.same_as(intent.move.to))) {
    runs.report.notes.emplace_back("Finished an interrupted run.");
    Errand rest = without_failed_groups(runs, std::move(run), !has_arrived);
    if (has_arrived) lead_to(rest.intent, here);
    return perform(std::move(rest));
  }
  // Only its problems are this command's to report.
  Report before = runs.report;
  undo_move(runs, run);
  before.problems = std::move(runs.report.problems);
  runs.report = std::move(before);
  if (commit::phase_of(runs.ledger().context, run.number))
    throw Failure(ProblemKind::interrupted,
                  "an interrupted run could not be taken back. Run: " + undo_command(here));
  runs.report.notes.push_back("Took back the interrupted move of " + intent.move.from.text() +
                              " to " + intent.move.to.text() + ".");
  if (is_at_old) return;
  lead_to(intent, here);
  perform({{intent.move, intent.earlier_moves, intent.source, intent.proven_move, intent.profiles,
            intent.choices, intent.only}});
}

// A run that was killed before it had a journal knows only the old path of these.
void remove_stray_staging(UserRuns& runs, const Path& folder) {
  if (!selection::folder_exists(runs.fs, folder) || runs.folder().is_interrupted()) return;
  runs.warn_of_error(folder, [&] {
    for (const os::DirectoryEntry& entry : runs.fs.list(folder.text())) {
      if (entry.name.starts_with(commit::kStagingPrefix))
        remove_tree(runs.fs, join(folder.text(), entry.name), 1);
    }
  });
}

}  // namespace

void recover(UserRuns& runs, const std::optional<profile::Move>& repeated,
             const std::function<void(Errand)>& perform) {
  const auto concerns_command = [&](const UserRun& run) {
    return run.here && std::ranges::any_of(runs.folders(), [&](const Path& folder) {
             return drift::overlap(folder, *run.here) ||
                    selection::same_folder(runs.fs, folder, *run.here);
           });
  };
  finish_owed_repair(runs);
  // The newest first, since one may be taking back the one before it.
  const std::vector<commit::RunNumber> pending = runs.folder().runs(commit::Phase::pending);
  for (auto number = pending.rbegin(); number != pending.rend(); ++number) {
    // It may be this project's, and a second run on its files would confuse its recovery.
    std::optional<UserRun> run = runs.try_to_read(*number, DiskFault::stops);
    if (!run || !run->is_pending) continue;
    if (!concerns_command(*run)) {
      warn_of_interrupted(runs, *run);
    } else if (runs.report.dry_run) {
      runs.ledger().report_interruption();
    } else if (!finish_undo(runs, *run)) {
      recover_run(runs, std::move(*run), repeated, perform);
    }
  }
  if (runs.report.dry_run) return;
  for (const Path& folder : runs.folders()) remove_stray_staging(runs, folder);
}

bool finish_undo(UserRuns& runs, const UserRun& run) {
  if (run.journal.undoes_failed_groups) {
    const profile::Locks locks = hold_applications(runs, run.intent, true);
    commit::undo(runs.ledger().context, run.number, run.journal, {});
    return true;
  }
  if (run.journal.undoes != 0) {
    undo_move(runs, run);
  } else if (run.is_pending && run.intent.undone_run_time != 0) {
    Errand rest = without_failed_groups(runs, run, false);
    repair_after_undo(runs, std::move(rest.intent), std::move(rest.interrupted));
  } else {
    return false;
  }
  runs.report.notes.emplace_back("Finished an interrupted undo.");
  return true;
}

std::optional<MoveIntent> finish_owed_repair(UserRuns& runs) {
  const std::optional<std::string> owed = read_file(runs.fs, runs.folder().memory_file());
  if (!owed || runs.report.dry_run) return std::nullopt;
  std::optional<MoveIntent> intent = read_move_intent(*owed);
  // If the undo, or the repair itself, has a pending journal, the repair goes with that.
  const auto is_about_it = [&](commit::RunNumber number) {
    const std::optional<UserRun> run = runs.try_to_read(number);
    return run && run->intent.move.to.same_as(intent->move.to);
  };
  if (!intent || std::ranges::any_of(runs.folder().runs(commit::Phase::pending), is_about_it)) {
    runs.folder().save_memory("");
    return std::nullopt;
  }
  repair_after_undo(runs, *intent);
  runs.report.notes.emplace_back("Finished an interrupted undo.");
  return intent;
}

void warn_of_interrupted(UserRuns& runs, const UserRun& run) {
  if (run.journal.undoes_failed_groups) return;  // the run that it belongs to is pending too
  const profile::Move& move = run.intent.move;
  const bool is_undo = run.journal.undoes != 0 || run.intent.undone_run_time != 0;
  const std::string undo = undo_command(run.here.value_or(move.to));
  runs.warn(
      ProblemKind::interrupted,
      (is_undo ? "the undo of the move of " : "the move of ") + move.from.text() + " to " +
          move.to.text() + " was cut short. To finish it, run: " +
          (is_undo ? undo : profile::migrate_all_command(move) + " To take it back, run: " + undo));
}

}  // namespace paths_align::run
