#include "run/user_runs.h"

#include <algorithm>
#include <stdexcept>

#include "commit/kept_runs.h"
#include "os/process.h"
#include "run/application_plans.h"
#include "run/folder_rename.h"
#include "run/guard.h"
#include "run/project_memory.h"
#include "select/location.h"
#include "select/user_state.h"
#include "support/files.h"

namespace paths_align::run {
namespace {

using commit::Phase;

commit::StateFolder users_folder(os::FileSystem& fs) {
  const std::string path = selection::require_user_state_folder();
  return {fs, fs.real_path(path).value_or(path), path};
}

MoveIntent intent_of(const commit::Journal& journal) {
  if (std::optional<MoveIntent> intent = read_move_intent(journal.intent)) return *intent;
  throw std::invalid_argument("it is damaged");
}

bool is_same_move(const profile::Move& a, const profile::Move& b) {
  return a.from.same_as(b.from) && a.to.same_as(b.to);
}

// Deletes a finished run, so that it cannot be undone.
void forget_run(const Ledger& ledger, commit::RunNumber run) {
  const commit::Context& context = ledger.context;
  if (commit::phase_of(context, run) != Phase::done) return;
  commit::Salvage salvage;
  commit::release_copies(context, run, Phase::done, salvage);
  salvage.report_to(context.report);
  context.fs.remove(context.state.journal_file(run, Phase::done));
  context.fs.flush({}, {context.state.runs_folder()});
  context.state.look_at_runs();
  context.state.remove_abandoned(context.jobs);
}

// The applications that the run changed.
std::vector<profile::Application*> applications_of(const MoveIntent& intent,
                                                   const profile::Applications& known) {
  std::vector<profile::Application*> found;
  for (const auto& application : known.all) {
    if (std::ranges::count(intent.applications, application->name(), &Report::Application::name) >
        0)
      found.push_back(application.get());
  }
  return found;
}

// An application that has run since has saved its files anew, so their edits no longer apply. Its
// profile repairs them instead.
void forgive_changed_files(Report& report, std::size_t first,
                           const std::vector<profile::Application*>& applications) {
  const auto is_forgiven = [&](const Report::Problem& problem) {
    const match::Path file = match::Path::parse(problem.path)
                                 .value_or(selection::typed_path(report.root).joined(problem.path));
    const auto holds_it = [&](const std::string& home) {
      return selection::typed_path(home).contains(file);
    };
    return problem.kind == "changed" && std::ranges::any_of(applications, [&](const auto* one) {
             return std::ranges::any_of(one->homes(), holds_it);
           });
  };
  std::vector<Report::Problem>& problems = report.problems;
  problems.erase(std::remove_if(problems.begin() + static_cast<std::ptrdiff_t>(first),
                                problems.end(), is_forgiven),
                 problems.end());
}

}  // namespace

UserRuns::UserRuns(os::FileSystem& fs, const Options& options, Report& report)
    : folder_(users_folder(fs)),
      ledger_{.context = {fs, folder_, jobs_for(options), report,
                          [](commit::Journal& journal) { intent_of(journal); }},
              .options = options,
              .dry_run = report.dry_run,
              .name_in_report =
                  [this](const plan::Places& places, const plan::FileRef& file) {
                    return name_of(places.absolute(file));
                  },
              .prune_command = "paths_migrate --prune --all"} {}

void UserRuns::lock(bool create) {
  if (is_locked_ || ledger_.dry_run) return;
  if (!create && fs().status(folder_.path()).type == os::FileType::missing) return;
  selection::make_user_state_folder(fs());
  folder_.lock(kLockPatience, [this] { check_cancelled(options()); });
  is_locked_ = true;
  folder_.remove_abandoned(ledger_.context.jobs);
}

// The folder's memory is empty, except between an undo and the repair that follows it.
bool UserRuns::is_interrupted() const {
  return folder_.is_interrupted() || fs().status(folder_.memory_file()).size > 0;
}

bool UserRuns::finish_interrupted(const profile::Move* repeated) {
  lock(false);
  if (!is_interrupted()) return false;
  if (ledger_.dry_run) {
    report().problems.push_back(
        {folder_.shown(), "interrupted",
         "a run with profiles was interrupted, or is still at work, so this "
         "preview may be wrong. Any real run with --all finishes it first"});
    return false;
  }
  const std::size_t first_problem = report().problems.size();
  bool was_undo = !folder_.is_interrupted();
  const std::vector<commit::RunNumber> pending = folder_.runs(Phase::pending);
  for (auto run = pending.rbegin(); run != pending.rend(); ++run) {
    if (commit::phase_of(ledger_.context, *run) == Phase::pending)
      finish_run(*run, repeated, was_undo);
  }
  repair_applications_after_undo(first_problem);
  report().notes.emplace_back(was_undo ? "Finished an interrupted undo."
                                       : "Finished an interrupted run.");
  return was_undo;
}

void UserRuns::finish_run(commit::RunNumber run, const profile::Move* repeated, bool& was_undo) {
  commit::Journal journal = commit::read_run(ledger_.context, run, Phase::pending);
  const MoveIntent intent = intent_of(journal);
  const bool is_rollback = journal.undoes_failed_groups;
  const bool is_undo = (journal.undoes != 0 && !is_rollback) || intent.undone_run_time != 0;
  was_undo = was_undo || is_undo;
  name_files_from(intent.move);
  const std::size_t earlier_problems = report().problems.size();
  ledger_.roll_forward(run, std::move(journal));
  const bool is_whole = report().problems.size() == earlier_problems && !is_rollback;
  if (is_whole) report_moves(intent);
  if (intent.undone_run_time != 0) return forget_run(ledger_, run);
  if (is_undo) return;

  if (is_whole) ProjectMemory(*this).follow(intent);
  if (commit::phase_of(ledger_.context, run) == Phase::done) report().undo_commands = {kUndoAll};
  if (repeated != nullptr && is_same_move(*repeated, intent.move))
    report().problems.resize(earlier_problems);
}

std::optional<MoveIntent> UserRuns::last_intent() {
  const std::vector<commit::RunNumber> runs = folder_.runs(Phase::done);
  if (runs.empty()) return std::nullopt;
  return intent_of(commit::read_run(ledger_.context, runs.back(), Phase::done));
}

void UserRuns::undo_last() {
  if (folder_.runs(Phase::done).empty()) return;
  const commit::RunNumber run = folder_.runs(Phase::done).back();
  const commit::Journal journal = commit::read_run(ledger_.context, run, Phase::done);
  MoveIntent intent = intent_of(journal);
  name_files_from(intent.move);
  const std::size_t first_problem = report().problems.size();
  const profile::Applications known = profile::load_applications(fs());
  const std::vector<profile::Application*> applications = applications_of(intent, known);
  profile::Locks locks;
  for (profile::Application* application : applications) {
    std::ranges::move(application->obstacles_to_undo(*intent.application_move),
                      std::back_inserter(report().problems));
    std::ranges::move(application->hold_locks(ledger_.dry_run), std::back_inserter(locks));
  }
  require_way_back(fs(), intent.move);
  if (report().problems.size() > first_problem) return;

  ProjectMemory memory(*this);
  memory.take_back(intent);
  if (intent.move.is_pending && os::is_windows()) memory.unlock();
  intent.undone_run_time = journal.time;
  ledger_.undo(run, journal,
               {.memory = applications.empty() ? "" : write_move_intent(intent),
                .check_cancelled = [this] { check_cancelled(options()); }});
  report_moves(intent);
  locks.clear();
  if (ledger_.dry_run) return forgive_changed_files(report(), first_problem, applications);
  if (intent.move.is_pending)
    report().folder_moved = selection::folder_exists(fs(), intent.move.from);
  // A run that is kept will be undone again, and the repair follows then.
  if (commit::phase_of(ledger_.context, run)) return folder_.save_memory("");
  repair_applications_after_undo(first_problem);
}

// A file can be planned only once in a run, so this is a second one. It is owed for as long as the
// folder's memory says so, and cannot itself be undone.
void UserRuns::repair_applications_after_undo(std::size_t first_problem) {
  const std::optional<std::string> owed = read_file(fs(), folder_.memory_file());
  if (!owed) return;
  const std::optional<MoveIntent> intent = read_move_intent(*owed);
  if (!intent || !intent->application_move) return folder_.save_memory("");
  name_files_from(intent->move);
  const profile::Applications known = profile::load_applications(fs());
  const std::vector<profile::Application*> applications = applications_of(*intent, known);
  forgive_changed_files(report(), first_problem, applications);

  const commit::RunNumber run = folder_.next_run();
  commit::Transaction transaction(ledger_.context);
  commit::Journal& journal = transaction.journal();
  plan::Planner planner(transaction.planning(false, [] {}));
  ApplicationPlans plans(*this, planner, journal.places);
  plans.plan_after_undo(applications, *intent);
  plans.report_files();
  if (planner.operations().empty()) return folder_.save_memory("");
  journal.intent = *owed;
  transaction.publish(planner.take_operations());
  ledger_.report_setbacks(journal.places, transaction.apply());
  ledger_.report_applied(transaction);
  ledger_.report_setbacks(journal.places, transaction.finish(""));
  forget_run(ledger_, run);
}

void UserRuns::name_files_from(const profile::Move& move) {
  if (move_ && !move_->to.same_as(move.to)) return;  // one report has one root
  move_ = move;
  report().root = report().workspace = move.to.text();
}

std::string UserRuns::name_of(const std::string& path) const {
  const std::optional<match::Path> file = match::Path::parse(path);
  if (!file || !move_) return path;
  const match::Path& folder =
      move_->is_pending && move_->from.contains(*file) ? move_->from : move_->to;
  if (!folder.contains(*file)) return file->text();
  const std::string relative = selection::relative_to(folder, *file);
  return relative.empty() ? "." : relative;
}

void UserRuns::report_moves(const MoveIntent& intent) const {
  for (const Report::Application& one : intent.applications) {
    if (std::ranges::count(report().applications, one.name, &Report::Application::name) == 0)
      report().applications.push_back(one);
  }
  report().folder_moved = report().folder_moved || intent.move.is_pending;
}

}  // namespace paths_align::run
