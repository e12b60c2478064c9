#include "run/sources/project_source.h"

#include <utility>

#include "profile/home/home.h"
#include "profile/project/project.h"

namespace paths_align::run {

void ProjectSource::plan(Run& run) {
  if (!moving_.intent.applies(profile::kProject)) return;
  places_ = &run.places();
  repair(run, moving_.relocation, moving_.files);
}

void ProjectSource::repair(Run& run, const profile::Relocation& relocation,
                           const profile::ProjectFiles& files, std::set<std::string> planned) {
  profile::ProjectRepair repair = profile::plan_project(
      {.planner = run.planner(),
       .places = run.places(),
       .group = run.group(),
       .relocation = relocation,
       .files = files,
       .policy = moving_.policy(),
       .may_reach_outside = [this](const match::Path& stale) { return moving_.is_proven(stale); },
       .on_progress = run.ledger().options.on_progress,
       .planned = std::move(planned),
       .place = relocation.is_beside() ? profile::kAlsoPlace : profile::kProject});
  for (const std::string& path : moving_.report_files(run, repair)) {
    if (!relocation.is_beside()) remember(path);
  }
  run.report().searched.push_back(relocation.is_beside() ? relocation.folder().text()
                                                         : "the project");
}

bool ProjectSource::leave(const commit::Setback& setback) {
  if (places_ == nullptr || setback.group != 0) return false;
  const std::string& place = places_->at(setback.file.place).name;
  if (place != commit::kWorkspacePlace && place != profile::kHome && place != profile::kAlsoPlace)
    remember(setback.path);
  return false;
}

// A problem outside the folder is with one of git's ties, which any retry looks at again.
void ProjectSource::remember(const std::string& path) {
  const match::Path& folder = moving_.relocation.folder();
  const match::Path file = match::Path::parse(path).value_or(folder);
  moving_.missed.push_back('/' +
                           (folder.contains(file) ? selection::relative_to(folder, file) : ".git"));
}

}  // namespace paths_align::run
