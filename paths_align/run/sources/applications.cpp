#include "drift/drift.h"
#include "run/sources/sources.h"
#include "support/failure.h"

namespace paths_align::run {
namespace {

profile::ApplicationJob job_for(const Moving& moving, const profile::Move& proven) {
  const MoveIntent& intent = moving.intent;
  os::FileSystem& fs = moving.runs.fs;
  const bool follows_undo = intent.undone_run_time != 0;
  std::vector<profile::Move> moves = profile::spellings_of(fs, proven);
  match::Stage rules;
  for (profile::Move& move : moves) {
    if (follows_undo) move = {move.to, move.from};
    drift::add_rules(rules, {{move.from, move.to}});
  }
  drift::SiblingFinder(fs).fill(rules);
  profile::allow_paths_from_home(fs, rules);
  profile::ApplicationJob job{moving.job(), moves.front(), std::move(rules)};
  if (!follows_undo) return job;
  job.is_newer_work = [&intent](const os::Status& file) {
    return file.modified > intent.undone_run_time || intent.changed_files.contains(file.id);
  };
  return job;
}

profile::Repair attempt(Moving& moving, profile::Application& application,
                        const profile::ApplicationJob& job) {
  profile::Repair repair;
  try {
    const std::size_t earlier_operations = job.planner.operations().size();
    repair = application.plan(job);
    if (job.planner.operations().size() == earlier_operations) {
      repair.summary.clear();
    } else {
      if (repair.summary.empty()) repair.summary = "settings";
      add_all(moving.locks, application.hold_locks(job.planner.is_preview()));
    }
  } catch (const os::Error& error) {
    repair.problems.push_back(problem_from(error, ""));
  } catch (const Failure& failure) {
    if (failure.kind() == ProblemKind::interrupted) throw;
    repair.problems.push_back(failure.problem());
  }
  return repair;
}

}  // namespace

void plan_applications(Moving& moving) {
  MoveIntent& intent = moving.intent;
  if (!intent.proven_move) return;
  profile::ApplicationJob job = job_for(moving, *intent.proven_move);
  for (const auto& application : moving.runs.applications().all) {
    const std::string& name = application->name();
    if (!intent.applies(name)) continue;
    job.group = moving.run.new_group();
    profile::Repair repair = attempt(moving, *application, job);
    moving.runs.workers.check_cancelled();
    if (repair.problems.empty()) {
      moving.runs.report.searched.push_back(name);
    } else {
      job.planner.drop_group(job.group);
      moving.missed.push_back(name);
      repair = {.problems = repair.problems, .notes = {"Left " + name + " as it was."}};
    }
    if (!repair.summary.empty() && !has_item(intent.applications, name, &Report::Application::name))
      intent.applications.push_back({name, repair.summary});
    moving.run.add(std::move(repair));
  }
}

}  // namespace paths_align::run
