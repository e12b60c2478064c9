#include "run/project/move_run.h"

#include <algorithm>
#include <utility>

#include "commit/undo.h"
#include "os/process.h"
#include "plan/content.h"
#include "profile/home/home.h"
#include "profile/project/identity.h"
#include "profile/project/project.h"
#include "run/project/project_records.h"
#include "run/sources/inner_workspaces.h"
#include "run/sources/sources.h"
#include "select/location.h"
#include "support/failure.h"

namespace paths_align::run {
namespace {

std::vector<profile::Application*> applications_changed_by(UserRuns& runs,
                                                           const MoveIntent& intent) {
  std::vector<profile::Application*> found;
  for (const auto& one : runs.applications().all) {
    if (has_item(intent.applications, one->name(), &Report::Application::name))
      found.push_back(one.get());
  }
  return found;
}

void forgive_changed_files(Report& report, std::size_t first,
                           const std::vector<profile::Application*>& applications,
                           const std::set<std::string>& of_home) {
  const auto is_forgiven = [&](const Report::Problem& problem) {
    const std::optional<match::Path> file = match::Path::parse(problem.path);
    const auto holds_it = [&](const std::string& home) {
      return file && selection::typed_path(home).contains(*file);
    };
    return kind_of(problem) == ProblemKind::changed && !of_home.contains(problem.path) &&
           std::ranges::any_of(applications, [&](const auto* one) {
             return std::ranges::any_of(one->homes(), holds_it);
           });
  };
  std::vector<Report::Problem>& problems = report.problems;
  problems.erase(std::remove_if(problems.begin() + static_cast<std::ptrdiff_t>(first),
                                problems.end(), is_forgiven),
                 problems.end());
}

// An application's file that has changed since the interruption is about to leave the journal. It
// may still hold the run's work, which an undo must then repair.
void note_stranded_files(os::FileSystem& fs, UserRun& run) {
  std::vector<std::string>& stranded = run.intent.stranded_files;
  for (const plan::Operation& operation : run.journal.operations) {
    const std::string file = run.journal.places.absolute(operation.file);
    if (operation.action == plan::Action::replace &&
        run.journal.places.at(operation.file.place).name != profile::kProject && fs.is_file(file) &&
        plan::side_of(fs, file, operation) == plan::Side::neither) {
      add_once(stranded, file);
    }
  }
  if (stranded.empty()) return;
  MoveIntent stored = read_move_intent(run.journal.intent).value();
  stored.stranded_files = stranded;
  run.journal.intent = write_move_intent(stored);
}

}  // namespace

void settle(UserRuns& runs, UserRun& run) {
  note_stranded_files(runs.fs, run);
  commit::Transaction transaction(runs.ledger().context, run.number, std::move(run.journal));
  transaction.keep_only_applied();
  transaction.settle();
  run.journal = transaction.journal();
}

profile::Locks hold_applications(UserRuns& runs, const MoveIntent& intent, bool must_rest) {
  profile::Locks locks;
  for (profile::Application* application : applications_changed_by(runs, intent)) {
    const profile::Move move =
        profile::real_move(runs.fs, intent.proven_move.value_or(intent.move));
    for (const Report::Problem& obstacle :
         must_rest ? application->obstacles_to_undo(move) : std::vector<Report::Problem>()) {
      throw Failure(kind_of(obstacle), obstacle.message, obstacle.path);
    }
    add_all(locks, application->hold_locks(runs.report.dry_run));
  }
  return locks;
}

void undo_move(UserRuns& runs, UserRun run) {
  const Ledger& ledger = runs.ledger();
  MoveIntent& intent = run.intent;
  const profile::Move& move = intent.move;
  const commit::RunNumber undone = run.journal.undoes != 0 ? run.journal.undoes : run.number;
  // An undo that has deleted its run has nothing left to do in the project.
  if (!run.here && commit::phase_of(ledger.context, undone)) {
    throw Failure(ProblemKind::changed,
                  "the project that moved from " + move.from.text() + " to " + move.to.text() +
                      " is in neither place now. Add --root with the folder where it "
                      "is. If it is gone, --prune --all gives the run up");
  }
  const match::Path here = run.here.value_or(move.from);
  runs.name_files_from(move.to, here);
  const bool renames = intent.is_renamed && here.same_as(move.to);
  if (renames) require_way_back(runs.fs, move);
  profile::Locks locks = hold_applications(runs, intent, true);

  std::vector<commit::StateFolder> workspaces;
  if (!ledger.dry_run) {
    if (run.is_pending && undone == run.number) settle(runs, run);
    workspaces = take_back_memories(runs, intent, here);
    take_back_records(runs, intent, here);
    if (renames && os::is_windows())
      workspaces.clear();  // it cannot rename a folder that holds a lock
  }
  Report& report = runs.report;
  const std::size_t first_problem = report.problems.size();
  std::set<std::string> of_home;  // no application repairs these, even in its own folder
  ledger.undo(run.number, run.journal, [&](const commit::Undone& plan) {
    intent.undone_run_time =
        undone == run.number ? run.journal.time : runs.read(undone).value().journal.time;
    for (const commit::Undone::File& file : plan.files) {
      if (file.outcome.problems.empty()) continue;
      const std::string path = plan.places.absolute(file.file);
      intent.changed_files.insert(runs.fs.status(path).id);
      if (plan.places.at(file.file.place).name == profile::kHome) of_home.insert(path);
    }
    intent.changed_files.erase(0);  // no file, or a disk without identities
    return intent.applications.empty() ? "" : write_move_intent(intent);
  });
  locks.clear();
  add_all(report.applications, intent.applications);
  report.folder_moved = renames && (ledger.dry_run || selection::folder_exists(runs.fs, move.from));
  // A run that is kept will be undone again, and the repair follows then.
  if (!ledger.dry_run && commit::phase_of(ledger.context, undone))
    return runs.folder().save_memory("");

  forgive_changed_files(report, first_problem, applications_changed_by(runs, intent), of_home);
  if (!renames && !here.same_as(move.from) && selection::is_native(move.from) &&
      !profile::is_occupied(runs.fs, move.from) && selection::folder_exists(runs.fs, here)) {
    report.notes.push_back("The folder stays at " + here.text() +
                           ". For the restored paths to work, move it back to " + move.from.text() +
                           " by hand.");
  }
  const std::optional<MoveIntent> owed =
      read_move_intent(read_file(runs.fs, runs.folder().memory_file()).value_or(""));
  if (owed && !ledger.dry_run) repair_after_undo(runs, *owed);
}

void repair_after_undo(UserRuns& runs, MoveIntent intent,
                       std::optional<Run::Interrupted> interrupted) {
  const commit::RunNumber number = interrupted ? interrupted->number : runs.folder().next_run();
  for (const std::string& file : intent.stranded_files) {
    if (const std::uint64_t id = runs.fs.status(file).id) intent.changed_files.insert(id);
  }
  intent.profiles.clear();
  for (const Report::Application& one : intent.applications) intent.profiles.push_back(one.name);
  const profile::Relocation no_project(runs.fs, {});
  {
    Run run(runs.ledger(), std::move(interrupted));
    Moving moving{runs, intent, no_project, run};
    plan_applications(moving);
    run.finish([&](commit::Journal& journal) {
      journal.intent = journal.memory_before = write_move_intent(intent);
    });
  }
  if (commit::phase_of(runs.ledger().context, number) == commit::Phase::done)
    commit::delete_run(runs.ledger().context, number);
}

}  // namespace paths_align::run
