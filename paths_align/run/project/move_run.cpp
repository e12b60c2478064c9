#include "run/project/move_run.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "os/process.h"
#include "profile/home/home.h"
#include "profile/project/identity.h"
#include "profile/project/project.h"
#include "run/guard.h"
#include "run/project/project_records.h"
#include "run/project/slips.h"
#include "run/sources/application_source.h"
#include "run/sources/folder_rename.h"
#include "run/sources/home_source.h"
#include "run/sources/inner_workspaces.h"
#include "run/sources/neighbour_source.h"
#include "run/sources/project_source.h"
#include "run/sources/services.h"
#include "run/workspace/commands.h"
#include "support/failure.h"
#include "support/text.h"

namespace paths_align::run {
namespace {

using match::Path;

std::vector<profile::Move> moves_of(os::FileSystem& fs, const MoveIntent& intent) {
  std::vector<profile::Move> moves = profile::spellings_of(fs, intent.move);
  std::ranges::reverse(moves);  // the files are named as the user gave their folder
  moves.insert(moves.end(), intent.earlier_moves.begin(), intent.earlier_moves.end());
  return moves;
}

// Without those that the workspace heals itself.
profile::ProjectFiles files_to_repair(UserRuns& runs, const MoveIntent& intent,
                                      const WorkspaceSource* workspace) {
  if (!intent.applies(profile::kProject)) return {};
  profile::ProjectFiles files = profile::find_project_files(
      runs.fs(), intent.folder(),
      {.include = intent.choices.include,
       .exclude = intent.choices.exclude,
       .applications = &runs.applications(),
       .jobs = runs.ledger().context.jobs,
       .check_cancelled = [&runs] { check_cancelled(runs.options()); }});
  std::set<std::string> taken;
  for (std::size_t i = 0; workspace != nullptr && i < workspace->work().jobs.size(); ++i) {
    const std::string& key = workspace->work().jobs[i].key;
    taken.insert(
        selection::name_from(intent.folder(), workspace->session().location.absolute(key)));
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

void perform_move(UserRuns& runs, Errand& errand, const profile::Relocation& relocation,
                  WorkspaceSource* workspace) {
  MoveIntent& intent = errand.intent;
  std::optional<std::string> healed;
  if (workspace != nullptr) {
    healed = selection::relative_to(intent.folder(), workspace->session().location.workspace);
    intent.note_workspace(*healed, workspace->work().memory_before);
  }
  Moving moving{runs, intent, relocation, files_to_repair(runs, intent, workspace)};
  Run run(runs.ledger(), std::move(errand.interrupted));
  run.places().add(std::string(profile::kProject), intent.folder().text());
  if (intent.move.is_pending) run.make_all_or_nothing();

  InnerWorkspaces inner(moving, healed);
  ProjectSource project(moving);
  ApplicationSource applications(moving);
  HomeSource home(moving);
  NeighbourSource neighbours(moving, project);
  ServicesSource services(moving);
  ProjectRecords records(moving, intent.source == drift::kDrift);
  SlipCheck slips(moving);
  FolderRename rename(intent.move);
  std::vector<Source*> sources{&inner,      &project,  &applications, &home,
                               &neighbours, &services, &records,      &rename};
  if (workspace != nullptr) sources.insert(sources.begin(), workspace);
  if (errand.is_typed) sources.push_back(&slips);
  intent.is_renamed = intent.is_renamed || intent.move.is_pending;

  Report& report = runs.report();
  const bool is_done = run.perform(sources, [&](commit::Journal& journal) {
    if (intent.move.is_pending && os::is_windows()) inner.unlock();
    journal.intent = write_move_intent(intent);
  });
  if (!is_done && intent.move.is_pending) {
    report.notes.emplace_back(
        "Nothing was moved or changed: --move needs every check to pass. Mend the problems, or "
        "pass those files over with --exclude.");
  }
  if (!is_done) return;
  warn_of_placeholders(report, runs.options());
  for (Report::File& file : report.files)
    file.tracked = file.tracked || moving.tracked.contains(file.path);
  report.folder_moved = report.folder_moved || intent.is_renamed;
  std::ranges::copy_if(
      intent.applications, std::back_inserter(report.applications),
      [&](const auto& one) { return std::ranges::count(moving.missed, one.name) == 0; });
  if (run.has_changed_something())
    report.undo_commands.insert(report.undo_commands.begin(), undo_command(intent.move.to));
}

}  // namespace

bool Moving::is_copy() const {
  return profile::occupant_of_old_place(runs.fs(), intent.move) == profile::Occupant::original;
}

bool Moving::is_proven(const Path& stale) const {
  return intent.proven_move &&
         std::ranges::any_of(profile::spellings_of(runs.fs(), *intent.proven_move),
                             [&](const profile::Move& move) { return move.from.contains(stale); });
}

store::Policy Moving::policy() const {
  store::Policy policy = store::default_policy();
  std::ranges::copy(intent.choices.skip_keys, std::back_inserter(policy.skip_keys));
  policy.collect_changes = runs.options().diff;
  policy.blobs = intent.choices.blobs;
  return policy;
}

std::vector<std::string> Moving::report_problems(profile::Repair& repair) const {
  for (const auto& [path, outcome] : repair.files) {
    for (const store::Fault& fault : outcome.problems) repair.problems.push_back(fault.about(path));
  }
  std::vector<std::string> paths;
  for (const Report::Problem& problem : repair.problems) {
    runs.report().problems.push_back(
        {runs.ledger().name_of(problem.path), problem.kind, problem.message});
    paths.push_back(problem.path);
  }
  return paths;
}

void Moving::report_repair(Run& run, profile::Repair& repair) const {
  for (std::string& note : repair.notes) run.add_note(std::move(note));
  for (auto& [path, outcome] : repair.files)
    run.report_planned(runs.ledger().name_of(path), outcome);
  for (const Report::Problem& warning : repair.warnings) {
    add_unverified(runs.report(), runs.options(),
                   {runs.ledger().name_of(warning.path), warning.kind, warning.message});
  }
}

std::vector<std::string> Moving::report_files(Run& run, profile::ProjectRepair& repair) {
  Report& report = run.report();
  const auto& name_of = run.ledger().name_of;
  report.files_scanned += repair.files_scanned;
  report.not_searched.media += repair.not_searched.media;
  report.not_searched.placeholders += repair.not_searched.placeholders;
  std::vector<std::string> paths = report_problems(repair);
  report_repair(run, repair);
  for (Report::Leftover& leftover : repair.leftovers) {
    leftover.path = name_of(leftover.path);
    report.leftovers.push_back(std::move(leftover));
  }
  for (const Report::Kept& kept : repair.kept)
    report.kept.push_back({name_of(kept.path), kept.kind});
  for (const std::string& path : repair.tracked) tracked.insert(name_of(path));
  return paths;
}

std::vector<std::string> choose_profiles(UserRuns& runs, const std::vector<std::string>& names,
                                         ProblemKind failure_kind) {
  std::vector<std::string> known{std::string(profile::kProject), std::string(profile::kHome)};
  std::vector<std::string> chosen = known;
  for (const auto& application : runs.applications().all) {
    known.push_back(application->name());
    if (!application->homes().empty()) chosen.push_back(application->name());
  }
  std::erase_if(chosen, [&](const std::string& name) {
    return !names.empty() && std::ranges::count(names, name) == 0;
  });
  // A profile that cannot be read matters if it may be among the chosen.
  const auto unknown = std::ranges::find_if(
      names, [&](const std::string& name) { return std::ranges::count(known, name) == 0; });
  Report& report = runs.report();
  std::ranges::copy(runs.applications().problems,
                    std::back_inserter(names.empty() || unknown != names.end() ? report.problems
                                                                               : report.warnings));
  if (unknown == names.end()) return chosen;
  throw Failure(failure_kind,
                "there is no profile named " + *unknown + ". The profiles are " + listed(known));
}

void run_move(UserRuns& runs, Errand errand) {
  MoveIntent& intent = errand.intent;
  runs.name_files_from(intent.move.to, intent.folder());
  intent.identity = profile::identity_of(runs.fs(), intent.folder());
  if (intent.identity.empty()) std::erase(intent.profiles, profile::kProject);
  const profile::Relocation relocation(runs.fs(), moves_of(runs.fs(), intent));
  intent.rules = relocation.rules();
  report_rules(runs.report(), {{{intent.source, intent.rules}}});
  if (errand.workspace == nullptr) return perform_move(runs, errand, relocation, nullptr);

  const bool is_whole = intent.applies(profile::kProject) && intent.only.empty();
  heal_workspace(*errand.workspace, is_whole ? intent.rules : match::Stage(),
                 [&](WorkspaceSource& workspace) {
                   perform_move(runs, errand, relocation, &workspace);
                   return intent.applies(profile::kProject);
                 });
}

std::vector<Errand> retries_in(UserRuns& runs, const Path& folder,
                               const std::vector<std::string>& profiles) {
  const MoveIntent::Project records = plan_records(runs.fs(), {folder, folder}, "");
  if (!records.users_before || records.users_before->id != records.after.id) return {};
  profile::ProjectRecord record = *records.users_before;
  std::map<std::string, MoveIntent> by_old_root;
  const auto takes_up_or_gives_up = [&](const profile::Missed& missed) {
    const bool is_file = missed.what.starts_with('/');
    const std::string name = is_file ? std::string(profile::kProject) : missed.what;
    if (std::ranges::count(profiles, name) == 0) return false;
    if (selection::same_folder(runs.fs(), missed.old_root, folder)) return true;
    const profile::Move move{missed.old_root, folder};
    const profile::Occupant occupant = profile::occupant_of_old_place(runs.fs(), move);
    if (occupant == profile::Occupant::stranger ||
        (occupant == profile::Occupant::original && name != profile::kProject)) {
      add_unverified(runs.report(), runs.options(),
                     {is_file ? missed.what.substr(1) : "", kind_name(ProblemKind::retry),
                      (is_file ? "it" : name) + " missed the move from " + move.from.text() +
                          ", and that name is in use again. If all that names it is this "
                          "project's, run: " +
                          profile::migrate_all_command({move.from, folder, false, true})});
      return true;
    }
    const MoveIntent fresh{
        .move = move, .source = drift::kDrift, .choices = MoveIntent::Choices::of(runs.options())};
    MoveIntent& intent = by_old_root.try_emplace(move.from.text(), fresh).first->second;
    if (name != profile::kProject) intent.proven_move = move;
    if (is_file && (!intent.only.empty() || !intent.applies(name)))
      intent.only.insert(missed.what.substr(1));
    if (missed.what == profile::kProject) intent.only.clear();
    if (!intent.applies(name)) intent.profiles.push_back(name);
    return false;
  };
  if (std::erase_if(record.missed, takes_up_or_gives_up) > 0 && !runs.ledger().dry_run)
    profile::write_users_record(runs.fs(), record);
  std::vector<Errand> errands;
  errands.reserve(by_old_root.size());
  for (auto& [old_root, intent] : by_old_root) errands.push_back({std::move(intent)});
  return errands;
}

}  // namespace paths_align::run
