#include "run/sources/project_source.h"

#include <utility>

#include "profile/project.h"

namespace paths_align::run {

void ProjectSource::plan(Run& run) {
  if (!moving_.intent.applies(profile::kProject)) return;
  places_ = &run.places();
  profile::ProjectRepair repair = profile::plan_project(
      {.planner = run.planner(),
       .places = run.places(),
       .group = run.group(),
       .relocation = moving_.relocation,
       .files = moving_.files,
       .policy = moving_.policy(),
       .may_reach_outside = [this](const match::Path& stale) { return moving_.is_proven(stale); },
       .on_progress = run.ledger().options.on_progress});
  Report& report = run.report();
  const auto& name_of = run.ledger().name_of;
  report.files_scanned += repair.files_scanned;
  for (const std::string& path : moving_.report_problems(repair)) remember(path);
  moving_.report_repair(run, repair);
  for (Report::Leftover& leftover : repair.leftovers) {
    leftover.path = name_of(leftover.path);
    report.leftovers.push_back(std::move(leftover));
  }
  for (const Report::Kept& kept : repair.kept)
    report.kept.push_back({name_of(kept.path), kept.kind});
  for (const std::string& path : repair.tracked) tracked_.insert(name_of(path));
}

bool ProjectSource::leave(const commit::Setback& setback) {
  if (places_ != nullptr && setback.group == 0 &&
      places_->at(setback.file.place).name != commit::kWorkspacePlace) {
    remember(setback.path);
  }
  return false;
}

// A problem outside the folder is with one of git's ties, which any retry looks at again.
void ProjectSource::remember(const std::string& path) {
  const match::Path& folder = moving_.relocation.folder();
  const match::Path file = match::Path::parse(path).value_or(folder);
  moving_.missed.push_back('/' +
                           (folder.contains(file) ? selection::relative_to(folder, file) : ".git"));
}

void ProjectSource::mark_tracked_files() const {
  for (Report::File& file : moving_.runs.report().files)
    file.tracked = file.tracked || tracked_.contains(file.path);
}

}  // namespace paths_align::run
