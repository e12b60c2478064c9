#include "run/sources/home_source.h"

#include <utility>

#include "profile/engine/locations.h"
#include "profile/home/home.h"
#include "run/guard.h"

namespace paths_align::run {

void HomeSource::plan(Run& run) {
  const MoveIntent& intent = moving_.intent;
  if (!intent.proven_move || !intent.applies(profile::kHome)) return;
  UserRuns& runs = moving_.runs;
  const std::vector<std::string> tops = profile::home_tops(runs.fs(), runs.fs().system().name);
  if (tops.empty()) return;
  places_ = &run.places();
  std::string project = profile::real_place(runs.fs(), intent.folder().text());
  // If the home folder itself has moved, and only this profile is asked for, it takes its files.
  if (!intent.applies(profile::kProject) && is_at_or_below(tops.front(), project)) project.clear();
  profile::HomeFiles files = profile::find_home_files(
      runs.fs(), {.system = runs.fs().system().name,
                  .project = project,
                  .applications = &runs.applications(),
                  .exclude = intent.choices.exclude,
                  .jobs = run.ledger().context.jobs,
                  .check_cancelled = [&runs] { check_cancelled(runs.options()); },
                  .on_progress = runs.options().on_progress});

  const profile::Relocation proven(runs.fs(),
                                   profile::spellings_of(runs.fs(), *intent.proven_move));
  const profile::HomeJob job{run.planner(), run.places(),     run.group(),
                             proven,        moving_.policy(), runs.options().on_progress};
  for (profile::ProjectRepair& repair : profile::plan_home(job, std::move(files))) {
    if (!moving_.report_files(run, repair).empty()) moving_.missed.emplace_back(profile::kHome);
  }
  run.report().searched.push_back("your settings in " + tops.front());
  run.report().searched.insert(run.report().searched.end(), tops.begin() + 1, tops.end());
}

bool HomeSource::leave(const commit::Setback& setback) {
  if (places_ != nullptr && places_->at(setback.file.place).name == profile::kHome)
    moving_.missed.emplace_back(profile::kHome);
  return false;
}

}  // namespace paths_align::run
