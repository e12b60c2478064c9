#include "run/sources/sources.h"

#include <algorithm>

#include "profile/home/home.h"
#include "profile/project/identity.h"
#include "profile/project/project.h"

namespace paths_align::run {

using match::Path;

bool Moving::is_copy() const {
  return profile::occupant_of_old_place(runs.fs, intent.move) == profile::Occupant::original;
}

bool Moving::is_proven(const Path& stale) const {
  return intent.proven_move &&
         std::ranges::any_of(profile::spellings_of(runs.fs, *intent.proven_move),
                             [&](const profile::Move& move) { return move.from.contains(stale); });
}

profile::Job Moving::job() const {
  store::Policy policy = store::default_policy();
  add_all(policy.skip_keys, intent.choices.skip_keys);
  policy.collect_changes = runs.options.diff;
  policy.blobs = intent.choices.blobs;
  return {run.planner(), run.group(), std::move(policy)};
}

profile::ProjectWalk Moving::walk() const {
  return {.include = intent.choices.include,
          .exclude = intent.choices.exclude,
          .applications = &runs.applications(),
          .workers = runs.workers};
}

// A problem outside the folder is with one of git's ties, which any retry looks at again.
void Moving::retry(const std::string& path) {
  const Path& folder = relocation.folder();
  const Path file = Path::parse(path).value_or(folder);
  missed.push_back('/' + (folder.contains(file) ? selection::relative_to(folder, file) : ".git"));
}

void plan_folder(Moving& moving, const profile::Relocation& relocation,
                 const profile::ProjectFiles& files, std::set<std::string> planned) {
  const bool is_beside = relocation.is_beside();
  const auto is_proven = [&](const Path& stale) { return moving.is_proven(stale); };
  profile::Repair repair;
  profile::plan_project({moving.job(), relocation, files, is_proven, std::move(planned),
                         is_beside ? profile::kAlsoPlace : profile::kProject},
                        repair);
  for (const Report::Problem& problem : repair.problems) {
    if (!is_beside) moving.retry(problem.path);
  }
  moving.run.add(std::move(repair));
  moving.runs.report.searched.push_back(is_beside ? relocation.folder().text() : "the project");
}

void plan_home(Moving& moving) {
  const MoveIntent& intent = moving.intent;
  if (!intent.proven_move || !intent.applies(profile::kHome)) return;
  UserRuns& runs = moving.runs;
  std::vector<std::string> tops = profile::home_tops(runs.fs, runs.fs.system().name);
  if (tops.empty()) return;
  std::string project = profile::real_place(runs.fs, intent.folder().text());
  // If the home folder itself has moved, and only this profile is asked for, it takes its files.
  if (!intent.applies(profile::kProject) && is_at_or_below(tops.front(), project)) project.clear();
  profile::HomeFiles files = profile::find_home_files(
      runs.fs,
      {runs.fs.system().name, project, &runs.applications(), intent.choices.exclude, runs.workers});

  const profile::Relocation proven(runs.fs, profile::spellings_of(runs.fs, *intent.proven_move));
  profile::Repair repair = profile::plan_home({moving.job(), proven}, std::move(files));
  if (!repair.problems.empty()) moving.missed.emplace_back(profile::kHome);
  moving.run.add(std::move(repair));
  tops.front().insert(0, "your settings in ");
  add_all(runs.report.searched, std::move(tops));
}

}  // namespace paths_align::run
