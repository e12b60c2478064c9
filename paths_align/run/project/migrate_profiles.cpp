// What paths_migrate does with --all or --profile.
#include <algorithm>
#include <utility>

#include "profile/home/home.h"
#include "profile/project/identity.h"
#include "profile/project/project.h"
#include "run/call.h"
#include "run/project/commands.h"
#include "run/project/move_run.h"
#include "run/runs.h"
#include "run/sources/sources.h"
#include "run/typed_move.h"
#include "select/location.h"
#include "support/failure.h"
#include "support/text.h"

namespace paths_align::run {
namespace {

// Calls `body` with the runs that --root chooses, oldest first, or else with all.
Report with_user_runs(
    os::FileSystem& fs, const Options& options,
    const std::function<void(UserRuns&, const std::vector<commit::RunNumber>&)>& body) {
  return run_call(fs, options, [&](const Call& call) {
    std::vector<match::Path> root;
    if (!options.root.empty()) root.push_back(selection::typed_path(options.root));
    UserRuns runs(call, root);
    runs.lock(false);
    body(runs, root.empty() ? runs.folder().all_runs() : runs.runs_at(root.front()));
  });
}

// If a move changes only the spelling of a name, the disk has one of the two, and we need both.
drift::Alias as_on_disk(os::FileSystem& fs, const drift::Alias& typed) {
  drift::Alias move{selection::path_on_disk(fs, typed.from), selection::path_on_disk(fs, typed.to)};
  return move.from.text() == move.to.text() ? typed : move;
}

bool is_same_move(const profile::Move& a, const profile::Move& b) {
  return a.from.same_as(b.from) && a.to.same_as(b.to);
}

// Whoever repeats a --move that was cut short finds the folder renamed, and has made no mistake.
bool has_been_renamed(const UserRuns& runs, const profile::Move& move) {
  if (!selection::folder_exists(runs.fs, move.to)) return false;
  const std::vector<commit::RunNumber> numbers = runs.runs_at(move.to);
  const std::optional<UserRun> last = numbers.empty() ? std::nullopt : runs.read(numbers.back());
  return last && last->intent.is_renamed && is_same_move(last->intent.move, move) &&
         (last->is_pending || !selection::may_exist(runs.fs, move.from));
}

// Returns the move that is left to make. Throws Failure if it cannot be made.
profile::Move checked(const UserRuns& runs, profile::Move move) {
  move.is_pending = move.is_pending && !has_been_renamed(runs, move);
  if (move.is_pending) {
    require_renamable(runs.fs, move, selection::require_user_state_folder());
  } else {
    require_destination(runs.fs, move);
  }
  return move;
}

void leave_applications_to_original(const UserRuns& runs, MoveIntent& intent) {
  std::vector<std::string> names = intent.profiles;
  std::erase(names, profile::kProject);
  std::erase_if(intent.profiles, [](const std::string& name) { return name != profile::kProject; });
  if (names.empty()) return;
  std::ranges::replace(names, profile::kHome, "your home folder");
  const std::string message =
      intent.move.from.text() + " still holds this project, so this is a copy, and the state of " +
      listed(names) + " stays with the original. If it was a move, run: " +
      profile::migrate_all_command({intent.move.from, intent.move.to, false, true});
  if (runs.options.all) return runs.report.notes.push_back(message);
  runs.warn(ProblemKind::copy, message);
}

void migrate_in(UserRuns& runs, const profile::Move& typed, std::vector<std::string> profiles) {
  // A refusal makes no state folder. The checks come again once no other run can interfere.
  runs.lock(false);
  if (!runs.is_interrupted()) checked(runs, typed);
  runs.lock(true);
  Errand errand{.intent = {typed}, .is_typed = true};
  recover(runs, typed, [&](Errand unfinished) {
    if (!is_same_move(unfinished.intent.move, typed)) return run_move(runs, std::move(unfinished));
    errand = std::move(unfinished);
  });
  MoveIntent& intent = errand.intent;
  intent.proven_move = intent.move = checked(runs, typed);
  intent.source = drift::kArgument;
  const MoveIntent::Choices earlier =
      std::exchange(intent.choices, MoveIntent::Choices::of(runs.options));
  // An interrupted run still owes its other folders, even if the command leaves them out now.
  for (const std::string& owed : earlier.also) {
    if (!has_item(intent.choices.also, owed)) intent.choices.also.push_back(owed);
  }
  intent.only.clear();

  for (Errand& retry : retries_in(runs, intent.folder(), profiles)) {
    if (!errand.interrupted && !retry.intent.move.from.same_as(typed.from))
      run_move(runs, std::move(retry));
  }
  intent.profiles = std::move(profiles);
  if (!intent.move.is_pending && !selection::folder_exists(runs.fs, typed.to)) {
    runs.warn(ProblemKind::not_found, typed.to.text() +
                                          " is not a folder here. If that is a mistake, " +
                                          undo_command(typed.to) + " takes a real run back");
  }
  if (profile::occupant_of_old_place(runs.fs, intent.move) == profile::Occupant::original)
    leave_applications_to_original(runs, intent);
  const bool checks_project = runs.options.check && intent.applies(profile::kProject);
  run_move(runs, std::move(errand));
  if (checks_project && runs.report.files_scanned == 0)
    runs.report.problems.push_back(nothing_to_check());
}

// Says why there is nothing to undo, if a project that had runs has left the folder.
void require_no_run_left_behind(const UserRuns& runs) {
  for (const commit::RunNumber number : runs.folder().all_runs()) {
    const std::optional<UserRun> run = runs.try_to_read(number);
    if (!run || !run->intent.move.to.same_as(runs.folders().front())) continue;
    throw Failure(ProblemKind::changed,
                  "the folder at " + run->intent.move.to.text() +
                      " is not the project that was moved there. Give --root the "
                      "folder where that is now");
  }
}

}  // namespace

Report migrate_with_profiles(os::FileSystem& fs, std::string_view old_path,
                             std::string_view new_path, const Options& options) {
  return run_call(fs, options, [&](const Call& call) {
    if (!has_profiles(options))
      throw Failure(ProblemKind::usage, "--move, --force and --also go with --all or --profile");
    if (options.record || !options.workspace.empty()) {
      throw Failure(ProblemKind::usage,
                    "--all and --profile repair all that is under NEW, and do not go with --record "
                    "or --workspace");
    }
    const drift::Alias typed = as_on_disk(fs, typed_move(fs, old_path, new_path).shown);
    require_also(fs, options, {typed.from, typed.to});
    // Without --move, whatever is at OLD is not this command's business.
    std::vector<match::Path> folders{typed.to};
    if (options.move) folders.push_back(typed.from);
    UserRuns runs(call, folders);
    std::vector<std::string> profiles = choose_profiles(runs);
    runs.name_files_from(typed.to, typed.to);
    migrate_in(runs, {typed.from, typed.to, options.move, options.force}, std::move(profiles));
  });
}

Report undo_with_profiles(os::FileSystem& fs, const Options& options) {
  return with_user_runs(fs, options, [&](UserRuns& runs, const auto& numbers) {
    // Whoever repeats an undo that was cut short does not mean to go back a second run.
    const std::optional<MoveIntent> undone = finish_owed_repair(runs);
    const auto is_elsewhere = [&](const match::Path& root) {
      return !root.same_as(undone->move.from) && !root.same_as(undone->move.to) &&
             profile::identity_of(fs, root) != undone->identity;
    };
    if (undone && std::ranges::none_of(runs.folders(), is_elsewhere)) return;
    if (numbers.empty() && !options.root.empty()) require_no_run_left_behind(runs);
    for (auto number = numbers.rbegin(); number != numbers.rend(); ++number) {
      const UserRun run = runs.read(*number).value();
      if (run.is_pending && runs.report.dry_run) return runs.ledger().report_interruption();
      if (!finish_undo(runs, run)) return undo_move(runs, run);
      if (!run.journal.undoes_failed_groups) return;
    }
  });
}

Report history_with_profiles(os::FileSystem& fs, const Options& options) {
  Options reading = options;
  reading.dry_run = true;
  Report report = with_user_runs(fs, reading, [](UserRuns& runs, const auto& numbers) {
    runs.report.history.emplace();
    runs.ledger().list_history(numbers);
    for (const commit::RunNumber number : numbers) {
      if (const std::optional<UserRun> run = runs.read(number); run && run->is_pending)
        warn_of_interrupted(runs, *run);
    }
  });
  report.dry_run = options.dry_run;
  if (!report.history) report.history.emplace();
  return report;
}

Report prune_with_profiles(os::FileSystem& fs, const Options& options) {
  return with_user_runs(fs, options, [](UserRuns& runs, const auto& numbers) {
    for (const commit::RunNumber number : numbers) {
      const std::optional<UserRun> run = runs.try_to_read(number);
      if (!run || !run->is_pending) continue;
      runs.warn(
          ProblemKind::interrupted,
          "the move of " + run->intent.move.from.text() + " to " + run->intent.move.to.text() +
              " was cut short, and is given up. Files may name either place, so run paths_migrate "
              "--all from each to where the project is");
    }
    runs.ledger().prune(numbers);
  });
}

Report list_profiles(os::FileSystem& fs, const Options& options) {
  return run_call(fs, options, [&](const Call& call) {
    Report& report = call.report;
    report.profiles = {{std::string(profile::kProject)},
                       {std::string(profile::kHome), "", profile::home_tops(fs, fs.system().name)}};
    const profile::Applications known = profile::load_applications(fs);
    report.problems = known.problems;
    for (const auto& one : known.all)
      report.profiles->push_back({one->name(), one->source(), one->homes()});
  });
}

}  // namespace paths_align::run
