#include "run/sources/application_source.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "drift/drift.h"
#include "drift/siblings.h"
#include "run/guard.h"
#include "support/failure.h"

namespace paths_align::run {

void ApplicationSource::plan(Run& run) {
  MoveIntent& intent = moving_.intent;
  if (!intent.proven_move) return;
  os::FileSystem& fs = moving_.runs.fs();
  const bool follows_undo = intent.undone_run_time != 0;
  std::vector<profile::Move> moves = profile::spellings_of(fs, *intent.proven_move);
  match::Stage rules;
  for (profile::Move& move : moves) {
    if (follows_undo) move = {move.to, move.from};
    drift::add_rules(rules, {{move.from, move.to}});
  }
  drift::SiblingFinder(fs).fill(rules);
  profile::allow_paths_from_home(fs, rules);
  const match::Matcher matcher({rules});
  std::function<bool(const os::Status&)> is_newer_work;
  if (follows_undo) {
    is_newer_work = [&](const os::Status& file) {
      return file.modified > intent.undone_run_time || intent.changed_files.contains(file.id);
    };
  }

  for (const auto& application : moving_.runs.applications().all) {
    const std::string& name = application->name();
    if (!intent.applies(name)) continue;
    const plan::Group group = run.new_group();
    profile::Repair repair = attempt(*application, {run.planner(),
                                                    run.places(),
                                                    group,
                                                    moves.front(),
                                                    matcher,
                                                    moving_.policy(),
                                                    {rules},
                                                    is_newer_work});
    check_cancelled(run.ledger().options);
    if (!moving_.report_problems(repair).empty()) {
      run.planner().drop_group(group);
      moving_.missed.push_back(name);
      run.add_note("Left " + name + " as it was.");
      continue;
    }
    run.report().files_scanned += repair.files.size();
    for (const auto& [path, outcome] : repair.files) {
      if (const std::optional<store::Leftover>& left = outcome.leftover)
        run.report().leftovers.push_back(
            {run.ledger().name_of(path), left->kind, left->remedy, left->command});
    }
    run.report().searched.push_back(name);
    moving_.report_repair(run, repair);
    planned_.emplace_back(group, name);
    if (!repair.summary.empty() &&
        std::ranges::count(intent.applications, name, &Report::Application::name) == 0) {
      intent.applications.push_back({name, repair.summary});
    }
  }
}

profile::Repair ApplicationSource::attempt(profile::Application& application,
                                           const profile::Job& job) {
  profile::Repair repair;
  try {
    const std::size_t earlier_operations = job.planner.operations().size();
    repair = application.plan(job);
    const plan::Moves::Result moves = job.planner.plan_moves();
    for (const plan::Moves::Obstacle& obstacle : moves.obstacles) {
      repair.problems.push_back(obstacle.fault.about(job.places.absolute(obstacle.file)));
    }
    for (const plan::Moves::Renamed& renamed : moves.renamed) {
      repair.notes.push_back("Both are kept: " + job.places.absolute(renamed.asked) +
                             " was there already, so the other one is named " +
                             job.places.absolute(renamed.given) + ".");
    }
    if (job.planner.operations().size() == earlier_operations) {
      repair.summary.clear();
    } else {
      if (repair.summary.empty()) repair.summary = "settings";
      std::ranges::move(application.hold_locks(moving_.runs.ledger().dry_run),
                        std::back_inserter(locks_));
    }
  } catch (const os::Error& error) {
    repair.problems.push_back(problem_from(error, ""));
  } catch (const Failure& failure) {
    if (failure.kind() == ProblemKind::interrupted) throw;
    repair.problems.push_back(failure.problem());
  }
  return repair;
}

bool ApplicationSource::leave(const commit::Setback& setback) {
  for (const auto& [group, name] : planned_) {
    if (group == setback.group) moving_.missed.push_back(name);
  }
  return false;
}

std::vector<profile::Application*> applications_changed_by(UserRuns& runs,
                                                           const MoveIntent& intent) {
  std::vector<profile::Application*> found;
  for (const auto& one : runs.applications().all) {
    if (std::ranges::count(intent.applications, one->name(), &Report::Application::name) > 0)
      found.push_back(one.get());
  }
  return found;
}

}  // namespace paths_align::run
