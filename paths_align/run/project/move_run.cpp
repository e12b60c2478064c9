#include "run/project/move_run.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "os/process.h"
#include "profile/home/home.h"
#include "profile/project/identity.h"
#include "profile/project/project.h"
#include "run/project/project_records.h"
#include "run/sources/inner_workspaces.h"
#include "run/sources/sources.h"
#include "run/workspace/commands.h"
#include "support/failure.h"
#include "support/text.h"

namespace paths_align::run {
namespace {

using match::Path;

std::vector<profile::Move> moves_of(os::FileSystem& fs, const MoveIntent& intent) {
  std::vector<profile::Move> moves = profile::spellings_of(fs, intent.move);
  std::ranges::reverse(moves);  // the files are named as the user gave their folder
  add_all(moves, intent.earlier_moves);
  return moves;
}

// Without those that the workspace heals itself.
profile::ProjectFiles files_to_repair(const Moving& moving, const Work* workspace) {
  const MoveIntent& intent = moving.intent;
  if (!intent.applies(profile::kProject)) return {};
  profile::ProjectFiles files =
      profile::find_project_files(moving.runs.fs, intent.folder(), moving.walk());
  std::set<std::string> taken;
  for (std::size_t i = 0; workspace != nullptr && i < workspace->jobs.size(); ++i) {
    const std::string& key = workspace->jobs[i].key;
    taken.insert(selection::name_from(intent.folder(), workspace->session.location.absolute(key)));
  }
  const auto is_left_out = [&](const profile::ProjectFiles::File& file) {
    std::string_view above = file.path;
    while (!intent.only.empty() && !above.empty() && !intent.only.contains(above))
      above = parent_of(above);
    return above.empty() || taken.contains(file.path);
  };
  std::erase_if(files.files, is_left_out);
  std::erase_if(files.placeholders, is_left_out);
  return files;
}

// An application's operations are a group, in places that have its name.
void remember_setback(Moving& moving, const commit::Setback& setback) {
  const std::string& place = moving.run.places().at(setback.file.place).name;
  if (setback.group != 0 || place == profile::kHome) {
    moving.missed.push_back(place);
  } else if (moving.intent.applies(profile::kProject) && place != commit::kWorkspacePlace &&
             place != profile::kAlsoPlace) {
    moving.retry(setback.path);
  }
}

void perform_move(UserRuns& runs, Errand& errand, const profile::Relocation& relocation,
                  Work* workspace) {
  MoveIntent& intent = errand.intent;
  std::optional<std::string> healed;
  if (workspace != nullptr) {
    healed = selection::relative_to(intent.folder(), workspace->session.location.workspace);
    intent.note_workspace(*healed, workspace->memory_before);
  }
  Run run(runs.ledger(), std::move(errand.interrupted));
  Moving moving{runs, intent, relocation, run};
  moving.files = files_to_repair(moving, workspace);
  run.places().add(std::string(profile::kProject), intent.folder().text());
  if (intent.move.is_pending) run.make_all_or_nothing();

  if (workspace != nullptr) workspace->join(run);
  InnerWorkspaces inner(moving, healed);
  inner.plan();
  if (intent.applies(profile::kProject)) plan_folder(moving, relocation, moving.files);
  plan_applications(moving);
  plan_home(moving);
  plan_neighbours(moving);
  name_services(moving);
  plan_project_records(moving);
  plan_rename(run, intent.move);
  if (errand.is_typed) refuse_slip(moving);
  run.on_setback([&](const commit::Setback& setback) {
    remember_setback(moving, setback);
    return false;
  });
  intent.is_renamed = intent.is_renamed || intent.move.is_pending;

  Report& report = runs.report;
  const bool is_done = run.finish([&](commit::Journal& journal) {
    if (intent.move.is_pending && os::is_windows()) inner.unlock();
    journal.intent = write_move_intent(intent);
  });
  if (!is_done && intent.move.is_pending) {
    report.notes.emplace_back(
        "Nothing was moved or changed: --move needs every check to pass. Mend the problems, or "
        "pass those files over with --exclude.");
  }
  if (!is_done) return;
  runs.warn_of_placeholders();
  report.folder_moved = report.folder_moved || intent.is_renamed;
  std::ranges::copy_if(intent.applications, std::back_inserter(report.applications),
                       [&](const auto& one) { return !has_item(moving.missed, one.name); });
  if (run.has_changed_something())
    report.undo_commands.insert(report.undo_commands.begin(), undo_command(intent.move.to));
}

}  // namespace

std::vector<std::string> choose_profiles(UserRuns& runs) {
  return choose_profiles(runs,
                         runs.options.all ? std::vector<std::string>() : runs.options.profiles,
                         ProblemKind::usage);
}

std::vector<std::string> choose_profiles(UserRuns& runs, const std::vector<std::string>& names,
                                         ProblemKind failure_kind) {
  std::vector<std::string> known{std::string(profile::kProject), std::string(profile::kHome)};
  std::vector<std::string> chosen = known;
  for (const auto& application : runs.applications().all) {
    known.push_back(application->name());
    if (!application->homes().empty()) chosen.push_back(application->name());
  }
  std::erase_if(chosen,
                [&](const std::string& name) { return !names.empty() && !has_item(names, name); });
  // A profile that cannot be read matters if it may be among the chosen.
  const auto unknown =
      std::ranges::find_if(names, [&](const std::string& name) { return !has_item(known, name); });
  Report& report = runs.report;
  add_all(names.empty() || unknown != names.end() ? report.problems : report.warnings,
          runs.applications().problems);
  if (unknown == names.end()) return chosen;
  throw Failure(failure_kind,
                "there is no profile named " + *unknown + ". The profiles are " + listed(known));
}

void run_move(UserRuns& runs, Errand errand) {
  MoveIntent& intent = errand.intent;
  runs.name_files_from(intent.move.to, intent.folder());
  intent.identity = profile::identity_of(runs.fs, intent.folder());
  if (intent.identity.empty()) std::erase(intent.profiles, profile::kProject);
  const profile::Relocation relocation(runs.fs, moves_of(runs.fs, intent));
  intent.rules = relocation.rules();
  report_rules(runs.report, {{{intent.source, intent.rules}}});
  if (errand.workspace == nullptr) return perform_move(runs, errand, relocation, nullptr);

  const bool is_whole = intent.applies(profile::kProject) && intent.only.empty();
  heal_workspace(*errand.workspace, is_whole ? intent.rules : match::Stage(), [&](Work& workspace) {
    perform_move(runs, errand, relocation, &workspace);
    return intent.applies(profile::kProject);
  });
}

std::vector<Errand> retries_in(UserRuns& runs, const Path& folder,
                               const std::vector<std::string>& profiles) {
  const MoveIntent::Project records = plan_records(runs.fs, {folder, folder}, "");
  if (!records.users_before || records.users_before->id != records.after.id) return {};
  profile::ProjectRecord record = *records.users_before;
  std::map<std::string, MoveIntent> by_old_root;
  const auto takes_up_or_gives_up = [&](const profile::Missed& missed) {
    const bool is_file = missed.what.starts_with('/');
    const std::string name = is_file ? std::string(profile::kProject) : missed.what;
    if (!has_item(profiles, name)) return false;
    if (selection::same_folder(runs.fs, missed.old_root, folder)) return true;
    const profile::Move move{missed.old_root, folder};
    const profile::Occupant occupant = profile::occupant_of_old_place(runs.fs, move);
    if (occupant == profile::Occupant::stranger ||
        (occupant == profile::Occupant::original && name != profile::kProject)) {
      runs.add_unverified({is_file ? folder.text() + missed.what : "",
                           kind_name(ProblemKind::retry),
                           (is_file ? "it" : name) + " missed the move from " + move.from.text() +
                               ", and that name is in use again. If all that names it is this "
                               "project's, run: " +
                               profile::migrate_all_command({move.from, folder, false, true})});
      return true;
    }
    const MoveIntent fresh{
        .move = move, .source = drift::kDrift, .choices = MoveIntent::Choices::of(runs.options)};
    MoveIntent& intent = by_old_root.try_emplace(move.from.text(), fresh).first->second;
    if (name != profile::kProject) intent.proven_move = move;
    if (is_file && (!intent.only.empty() || !intent.applies(name)))
      intent.only.insert(missed.what.substr(1));
    if (missed.what == profile::kProject) intent.only.clear();
    if (!intent.applies(name)) intent.profiles.push_back(name);
    return false;
  };
  if (std::erase_if(record.missed, takes_up_or_gives_up) > 0 && !runs.report.dry_run)
    profile::write_users_record(runs.fs, record);
  std::vector<Errand> errands;
  errands.reserve(by_old_root.size());
  for (auto& [old_root, intent] : by_old_root) errands.push_back({std::move(intent)});
  return errands;
}

}  // namespace paths_align::run
