#include "run/align_profiles.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "os/process.h"
#include "profile/relocation.h"
#include "run/guard.h"
#include "run/profile_run.h"
#include "run/project_memory.h"
#include "run/project_origin.h"
#include "run/runs.h"
#include "support/failure.h"
#include "support/shell.h"

namespace paths_align::run {
namespace {

using match::Path;

// Where the two records say that the project was. Only the user's is proof.
struct Sighting {
  MoveIntent::Project records;
  std::optional<profile::Move> proven_move;
  bool is_settled = false;  // both say that it is where it is
};

Sighting last_sighting(os::FileSystem& fs, const Path& root) {
  Sighting sighting{plan_records(fs, {root, root}, "")};
  const auto& own = sighting.records.own_before;
  const auto& users = sighting.records.users_before;
  if (!own || !users) return sighting;
  if (selection::same_folder(fs, users->root, root)) {
    sighting.is_settled = selection::same_folder(fs, own->root, root);
  } else if (!profile::is_copy(fs, {users->root, root})) {
    sighting.proven_move = {users->root, root};
  }
  return sighting;
}

void warn_of_unproven_move(os::FileSystem& fs, const ProfileRequest& request, Report& report) {
  if (request.proven_move || request.applications.empty() || profile::is_copy(fs, request.move))
    return;
  report.warnings.push_back(
      {"", "unproven",
       "this project's files say that it was at " + request.move.from.text() +
           ", but your own state folder has no record of that, so no application's history or "
           "trust was moved. If it is true, run: " +
           profile::migrate_all_command(request.move)});
}

void heal_project_in(const Session& session, const ChosenProfiles& chosen, UserRuns& runs,
                     ProjectHeal& heal) {
  os::FileSystem& fs = session.fs;
  const Path& root = session.location.top();
  const bool is_asked =
      has_profiles(session.options) || session.options.full || session.options.check;
  if (!is_asked && !runs.is_interrupted() && last_sighting(fs, root).is_settled) return;
  runs.lock(true);
  runs.name_files_from({root, root});
  heal.follows_a_move = runs.is_interrupted();
  runs.finish_interrupted();

  const Sighting sighting = last_sighting(fs, root);
  const auto& own = sighting.records.own_before;
  // If only an application is behind, having been at work last time, the project needs nothing.
  const bool is_healed = !is_asked && own && selection::same_folder(fs, own->root, root);
  const Origin origin = is_healed ? Origin() : find_origin(session, own);
  if (!origin.others.empty()) {
    const std::string candidates = describe_candidates(origin.others, root);
    if (origin.roots.empty() && has_profiles(session.options)) {
      heal.is_refused = true;
      throw Failure("drift",
                    "this project's files disagree on where it was, so nothing was "
                    "changed. Run the command for each place that is right: " +
                        candidates);
    }
    runs.report().warnings.push_back(
        {"", "drift",
         "these files name a place where this project is not known to have been, and "
         "were left: " +
             candidates});
  }
  if (origin.roots.empty() && !sighting.proven_move) {
    if (!runs.ledger().dry_run && !sighting.is_settled)
      ProjectMemory(runs).follow({.move = {root, root}, .projects = {sighting.records}});
    return;
  }

  ProfileRequest request{
      .move = origin.roots.empty() ? *sighting.proven_move : profile::Move{origin.roots[0], root},
      .source = drift::kDrift,
      .repairs_project = chosen.has_project && !origin.roots.empty(),
      .proven_move = sighting.proven_move,
      .applications = chosen.applications,
      .is_complete = true,
      .records_root = true};
  for (std::size_t i = 1; i < origin.roots.size(); ++i)
    request.earlier_moves.push_back({origin.roots[i], root});
  if (!sighting.is_settled) warn_of_unproven_move(fs, request, runs.report());
  heal.follows_a_move = true;
  run_profiles(runs, chosen.known, request);
}

template <typename Item>
void append(std::vector<Item>& list, std::vector<Item>& more) {
  std::ranges::move(more, std::back_inserter(list));
}

// The workspace's heal names files from the workspace, and the joined report from the root.
void name_from_root(Report& heal, const Path& root) {
  const Path workspace = selection::typed_path(heal.workspace);
  const auto rename = [&](auto& items) {
    for (auto& item : items) {
      if (item.path.empty() || Path::parse(item.path)) continue;
      const Path file = workspace.joined(item.path);
      item.path = root.contains(file) ? selection::relative_to(root, file) : file.text();
    }
  };
  rename(heal.files);
  rename(heal.changes);
  rename(heal.problems);
  rename(heal.warnings);
  rename(heal.leftovers);
}

// In a preview both runs see the same stale files, of which the second would find nothing left.
void drop_files_of_both(const Report& first, Report& second) {
  std::set<std::string_view> planned;
  for (const Report::File& file : first.files) planned.insert(file.path);
  const auto is_planned = [&](const auto& item) { return planned.contains(item.path); };
  std::erase_if(second.files, is_planned);
  std::erase_if(second.changes, is_planned);
  if (!planned.empty()) second.leftovers.clear();
}

}  // namespace

ProjectHeal heal_project(const Session& session) {
  const Options& options = session.options;
  ProjectHeal heal;
  heal.report = run_guarded(options, [&](Report& report) {
    const std::vector<std::string> all;
    const ChosenProfiles chosen =
        has_profiles(options)
            ? choose_profiles(session.fs, options.all ? all : options.profiles, "usage", report)
            : choose_profiles(session.fs, session.config.profiles, "config", report);
    UserRuns runs(session.fs, options, report);
    heal_project_in(session, chosen, runs, heal);
    if (heal.follows_a_move || !has_profiles(options) || session.has_workspace()) return;
    report.notes.emplace_back(
        "No memory, virtual environment, CMake cache or worktree shows that this project has "
        "moved. If it has, run paths_migrate OLD NEW --all.");
  });
  const auto is_mistake = [](const Report::Problem& one) { return one.kind == "usage"; };
  heal.is_refused = heal.is_refused || std::ranges::any_of(heal.report.problems, is_mistake);
  return heal;
}

Report joined(ProjectHeal project, Report workspace) {
  Report& report = project.report;
  if (project.follows_a_move) {
    name_from_root(workspace, selection::typed_path(report.root));
    if (report.dry_run) drop_files_of_both(report, workspace);
    const bool has_own_run = !workspace.files.empty() || workspace.aliases_changed;
    if (!report.dry_run && has_own_run) {
      report.undo_commands.insert(report.undo_commands.begin(),
                                  command_line({"paths_migrate", "--undo", "--root", workspace.root,
                                                "--workspace", workspace.workspace},
                                               os::is_windows()));
    }
  } else {
    report.root = workspace.root;
    report.workspace = workspace.workspace;
  }
  std::erase_if(workspace.rules, [&](const Report::Rule& rule) {
    return std::ranges::count(report.rules, rule.old_path, &Report::Rule::old_path) > 0;
  });
  append(report.rules, workspace.rules);
  append(report.files, workspace.files);
  append(report.changes, workspace.changes);
  append(report.problems, workspace.problems);
  append(report.warnings, workspace.warnings);
  append(report.leftovers, workspace.leftovers);
  append(report.notes, workspace.notes);
  report.files_scanned = std::max(report.files_scanned, workspace.files_scanned);
  report.near_misses = std::max(report.near_misses, workspace.near_misses);
  report.aliases_changed = report.aliases_changed || workspace.aliases_changed;
  put_in_order(report);
  return std::move(report);
}

}  // namespace paths_align::run
