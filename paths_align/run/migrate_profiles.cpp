#include <utility>

#include "profile/project.h"
#include "run/folder_rename.h"
#include "run/guard.h"
#include "run/profile_run.h"
#include "run/runs.h"
#include "run/session.h"
#include "select/user_state.h"
#include "support/failure.h"
#include "support/text.h"

// What paths_migrate does with --all or --profile.
namespace paths_align::run {
namespace {

Report run_in_order(const Options& options, const std::function<void(Report&)>& body) {
  Report report = run_guarded(options, body);
  put_in_order(report);
  return report;
}

// Whoever repeats a --move that was cut short finds it finished, and has made no mistake.
bool has_been_renamed(UserRuns& runs, const profile::Move& move) {
  if (selection::may_exist(runs.fs(), move.from) || !selection::folder_exists(runs.fs(), move.to))
    return false;
  const std::optional<MoveIntent> last = runs.last_intent();
  return last && last->move.is_pending && last->move.from.same_as(move.from) &&
         last->move.to.same_as(move.to);
}

void leave_applications_to_original(const Options& options, ProfileRequest& request,
                                    Report& report) {
  if (request.applications.empty()) return;
  std::vector<std::string> names;
  for (const profile::Application* one : std::exchange(request.applications, {}))
    names.push_back(one->name());
  const std::string message =
      request.move.from.text() + " still exists, so this is a copy, and the state of " +
      listed(names) +
      " stays with the original. If it was a move, delete or rename the original and run again";
  if (options.all) return report.notes.push_back(message + '.');
  report.warnings.push_back({"", "copy", message});
}

void migrate_in(UserRuns& runs, const profile::Move& move, const ChosenProfiles& chosen) {
  os::FileSystem& fs = runs.fs();
  const Options& options = runs.options();
  ProfileRequest request{move};
  // The checks come before the state folder is made, and again once no other run can interfere.
  for (const bool create : {false, true}) {
    runs.lock(create);
    if (!create || !runs.ledger().dry_run) runs.finish_interrupted(&move);
    request.move.is_pending = options.move && !has_been_renamed(runs, move);
    if (request.move.is_pending) {
      require_renamable(fs, request.move, selection::require_user_state_folder());
    } else if (!selection::may_exist(fs, move.to) && profile::is_copy(fs, move)) {
      throw Failure("usage", move.to.text() + " does not exist, and " + move.from.text() +
                                 " still does. Add --move to have it renamed, or move it first");
    }
  }
  const bool exists = request.move.is_pending || selection::folder_exists(fs, move.to);
  if (!exists) {
    runs.report().warnings.push_back({"", "not_found",
                                      move.to.text() +
                                          " is not a folder here. If that is a mistake, " +
                                          kUndoAll + " takes a real run back"});
  }
  request.repairs_project = chosen.has_project && exists;
  request.proven_move = request.move;
  request.applications = chosen.applications;
  request.is_complete = options.all;
  if (profile::is_copy(fs, request.move))
    leave_applications_to_original(options, request, runs.report());
  run_profiles(runs, chosen.known, request);
  if (options.check && runs.report().files_scanned == 0 && chosen.has_project)
    runs.report().problems.push_back(nothing_to_check());
}

}  // namespace

Report migrate_with_profiles(os::FileSystem& fs, std::string_view old_path,
                             std::string_view new_path, const Options& options) {
  return run_in_order(options, [&](Report& report) {
    if (!has_profiles(options)) throw Failure("usage", "--move goes with --all or --profile");
    if (options.record || !options.workspace.empty()) {
      throw Failure("usage",
                    "--all and --profile repair all that is under NEW, and do not go with --record "
                    "or --workspace");
    }
    const drift::Alias typed = typed_move(fs, old_path, new_path);
    const ChosenProfiles chosen = choose_profiles(
        fs, options.all ? std::vector<std::string>() : options.profiles, "usage", report);
    if (options.move && !report.ok()) return;
    UserRuns runs(fs, options, report);
    runs.name_files_from({typed.from, typed.to});
    migrate_in(runs, {typed.from, typed.to}, chosen);
  });
}

Report undo_with_profiles(os::FileSystem& fs, const Options& options) {
  return run_in_order(options, [&](Report& report) {
    UserRuns runs(fs, options, report);
    // Whoever repeats an undo that was cut short does not mean to go back a second run.
    if (runs.finish_interrupted() || runs.is_interrupted()) return;
    // What was only finished in order to be undone is not reported.
    report = {.dry_run = report.dry_run, .notes = std::move(report.notes)};
    runs.undo_last();
  });
}

Report history_with_profiles(os::FileSystem& fs, const Options& options) {
  return run_in_order(options, [&](Report& report) {
    report.history.emplace();
    UserRuns runs(fs, options, report);
    if (runs.is_interrupted()) runs.finish_interrupted();
    runs.ledger().list_history();
  });
}

Report prune_with_profiles(os::FileSystem& fs, const Options& options) {
  return run_in_order(options, [&](Report& report) {
    UserRuns runs(fs, options, report);
    runs.finish_interrupted();
    runs.ledger().prune();
    report.undo_commands.clear();
  });
}

Report list_profiles(os::FileSystem& fs, const Options& options) {
  return run_in_order(options, [&](Report& report) {
    report.profiles = {{std::string(profile::kProject)}};
    const profile::Applications known = profile::load_applications(fs);
    report.problems = known.problems;
    for (const auto& one : known.all)
      report.profiles->push_back({one->name(), one->source(), one->homes()});
  });
}

}  // namespace paths_align::run
