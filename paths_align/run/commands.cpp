// Chooses between the workspace's state folder and the user's.
#include <utility>

#include "os/process.h"
#include "run/project/commands.h"
#include "run/runs.h"
#include "run/sources/sources.h"
#include "run/workspace/commands.h"
#include "support/shell.h"

namespace paths_align::run {
namespace {

bool found_no_root(const Report& report, const Options& options) {
  return report.root.empty() && options.root.empty() && options.workspace.empty() &&
         report.problems.size() == 1 && kind_of(report.problems[0]) == ProblemKind::config;
}

// In any repository, a folder may happen to be named `workspace`.
bool has_chosen_workspace(const Session& session) {
  return selection::may_exist(session.fs, session.location.top().joined(selection::kConfigName)) ||
         selection::may_exist(session.fs, session.location.workspace.joined("agents"));
}

// Whoever finds no root probably has a whole project to move, so the problem suggests --all.
Report suggesting_all(Report report, const Options& options, std::string_view advice) {
  if (found_no_root(report, options)) report.problems[0].message.append(". ").append(advice);
  return report;
}

// After a run with profiles, that makes two to undo.
void heal_alone(Session& session) {
  Report& report = session.report;
  heal_workspace(session, {}, [&](Work& work) {
    if (work.perform_alone() && !session.names.project.empty()) {
      report.undo_commands.insert(report.undo_commands.begin(),
                                  command_line({"paths_migrate", "--undo", "--root", report.root,
                                                "--workspace", report.workspace}));
    }
    return false;
  });
}

constexpr std::string_view kForRunsWithProfiles = "For a run with --all or --profile, add --all";

}  // namespace

Report align(os::FileSystem& fs, const Options& options) {
  const RootNeed need = has_profiles(options) ? RootNeed::project : RootNeed::always;
  Report report = run_session(fs, options, need, [&](Session& session) {
    require_also(fs, options, {session.location.top()});
    const bool is_project =
        has_profiles(options) || (options.drift && !session.config.profiles.empty());
    if (is_project && !heal_project(session)) return;
    const bool may_lack_workspace = options.workspace.empty() && (is_project || !options.check);
    if (may_lack_workspace && (!fs.exists(session.location.absolute("")) ||
                               (options.at_start && !has_chosen_workspace(session)))) {
      if (is_project) session.report.workspace = session.report.root;
      return;
    }
    heal_alone(session);
  });
  if (options.at_start && found_no_root(report, options) &&
      os::environment("PATHS_ALIGN_ROOT").value_or("").empty()) {
    return {.dry_run = report.dry_run};
  }
  return suggesting_all(std::move(report), options,
                        has_profiles(options) ? "Or name both places: paths_migrate OLD NEW --all"
                                              : "To repair a whole project, add --all");
}

Report migrate(os::FileSystem& fs, std::string_view old_path, std::string_view new_path,
               const Options& options) {
  if (has_profiles(options) || options.move || options.force || !options.also.empty())
    return migrate_with_profiles(fs, old_path, new_path, options);
  return suggesting_all(
      migrate_workspace(fs, old_path, new_path, options), options,
      "To repair the project at NEW and the applications that remember it, add --all");
}

Report undo(os::FileSystem& fs, const Options& options) {
  if (has_profiles(options)) return undo_with_profiles(fs, options);
  return suggesting_all(undo_in_workspace(fs, options), options, kForRunsWithProfiles);
}

Report history(os::FileSystem& fs, const Options& options) {
  if (has_profiles(options)) return history_with_profiles(fs, options);
  return suggesting_all(history_of_workspace(fs, options), options, kForRunsWithProfiles);
}

Report prune(os::FileSystem& fs, const Options& options) {
  if (has_profiles(options)) return prune_with_profiles(fs, options);
  return suggesting_all(prune_workspace(fs, options), options, kForRunsWithProfiles);
}

}  // namespace paths_align::run
