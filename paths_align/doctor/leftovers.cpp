#include "doctor/leftovers.h"

#include <set>
#include <unordered_set>

#include "plan/leftover.h"
#include "profile/project/project.h"

namespace paths_align::doctor_detail {
namespace {

using match::Path;

profile::Relocation relocation_of(const EarlierRoots& roots, const Path& top) {
  // Imported dialogues can name thousands of roots, which git and the manifests have never known.
  constexpr std::size_t kMostMoves = 32;
  std::vector<profile::Move> moves;
  for (const match::Rule& rule : roots.rules()) {
    if (moves.size() < kMostMoves && rule.to.same_as(top)) moves.push_back({rule.from, top});
  }
  if (moves.empty()) moves.push_back({top, top});
  return {std::move(moves), roots.rules()};
}

// What the `project` profile would do if it read every file, media too.
void preview(const run::Session& session, const profile::Relocation& relocation,
             const profile::ProjectFiles& files, profile::Repair& repair) {
  plan::Places places;
  plan::Planner planner({.fs = session.fs, .places = places, .workers = session.workers});
  const store::Policy policy{.skip_keys = session.selection.skip_keys,
                             .collect_changes = relocation.rules().size() > 1,
                             .blobs = session.selection.blobs};
  profile::ProjectJob job{
      {planner, 0, policy}, relocation, files, [](const Path&) { return true; }};
  job.is_sparse = true;
  job.adjust = [](plan::Task& task) { task.skips_media = task.keeps_operation = false; };
  profile::plan_project(job, repair);
}

// Each file that it would change, with the command that does so.
void add_stale_files(const run::Session& session, const EarlierRoots& roots,
                     const selection::Found& found, profile::Repair& repair) {
  std::unordered_set<std::string> selected;
  for (const selection::FoundFile& file : found.files)
    selected.insert(session.location.path_of(file.key).text());
  const std::string heal = session.command({"paths_align", "--full"});
  const std::string heal_from_anywhere =
      contains(heal, " --root")
          ? heal
          : session.command({"paths_align", "--full", "--root", session.location.top().text()});
  for (const auto& [path, outcome] : repair.files) {
    if (outcome.replacements == 0) continue;
    std::set<std::size_t> rules;
    for (const store::Change& change : outcome.changes) {
      if (change.near_miss.empty())
        rules.insert(roots.rule_for(change.before).value_or(change.rule));
    }
    if (rules.empty()) rules.insert(0);
    const Path file = selection::typed_path(path);
    const bool is_tie = has_item(file.names(), ".git") && !has_item(file.names(), "hooks");
    const char* kind = is_tie                     ? "git worktree or submodule"
                       : session.fs.is_link(path) ? "link"
                                                  : "file";
    for (const std::size_t rule : rules) {
      const match::Rule& move = roots.rules().at(rule);
      const std::string migrate = profile::migrate_all_command({move.from, move.to});
      const bool heals = roots.is_drift(rule) && selected.contains(file.text());
      repair.leftovers.push_back(
          {path, kind, heals ? heal : migrate, heals ? heal_from_anywhere : migrate});
    }
  }
}

}  // namespace

void report_leftovers(const run::Session& session, const drift::Memory& memory,
                      const match::Stage& drift, const selection::Found& selected) {
  const selection::Location& here = session.location;
  const profile::Applications applications = profile::load_applications(session.fs);
  const profile::ProjectWalk walk{
      .exclude = session.config.exclude, .applications = &applications, .workers = session.workers};
  const profile::ProjectFiles project = profile::find_project_files(session.fs, here.top(), walk);
  const EarlierRoots roots(session, memory, drift, project);
  if (roots.rules().empty()) return;

  profile::Repair repair;
  const profile::Relocation relocation = relocation_of(roots, here.top());
  preview(session, relocation, project, repair);
  // The walk follows no link, so it has also missed a workspace that is one.
  if (!here.top().contains(here.workspace) || session.fs.is_link(here.workspace.text())) {
    profile::ProjectFiles files = profile::find_project_files(session.fs, here.workspace, walk);
    files.workspaces = {""};
    preview(session, relocation.beside(here.workspace), files, repair);
  }
  add_stale_files(session, roots, selected, repair);
  for (const Report::Problem& problem : repair.problems) {
    if (plan::leaves_old_path({kind_of(problem)})) {
      repair.leftovers.push_back({problem.path, problem.kind, problem.message});
    } else if (!has_item(session.report.problems, problem.path, &Report::Problem::path)) {
      session.add_unverified(problem);
    }
  }
  session.report.not_searched.placeholders = repair.not_searched.placeholders;
  session.warn_of_placeholders();
  for (Report::Leftover& one : repair.leftovers)
    one.path = selection::name_from(here.top(), one.path);
  session.report.leftovers = profile::sum_up_leftovers(repair.leftovers, "");
}

}  // namespace paths_align::doctor_detail
