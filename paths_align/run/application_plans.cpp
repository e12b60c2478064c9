#include "run/application_plans.h"

#include <algorithm>
#include <iterator>

#include "drift/drift.h"
#include "drift/siblings.h"
#include "profile/relocation.h"
#include "run/guard.h"
#include "run/work.h"
#include "support/failure.h"

namespace paths_align::run {

store::Policy policy_of(const Options& options) {
  store::Policy policy = store::default_policy();
  policy.skip_keys.insert(policy.skip_keys.end(), options.skip_keys.begin(),
                          options.skip_keys.end());
  policy.collect_changes = options.diff;
  policy.blobs = options.blobs;
  return policy;
}

void report_repair(const UserRuns& runs, profile::Repair& repair) {
  Report& report = runs.report();
  std::ranges::move(repair.notes, std::back_inserter(report.notes));
  for (auto& [path, outcome] : repair.files) {
    const std::string name = runs.name_of(path);
    runs.ledger().report_planned(name, outcome);
    for (const std::string& note : outcome.notes)
      report.notes.push_back((name + ": ").append(note));
    if (outcome.replacements > 0 && outcome.has_signed_reasoning &&
        std::ranges::count(report.notes, kSignedReasoningNote) == 0) {
      report.notes.emplace_back(kSignedReasoningNote);
    }
    for (const store::Fault& fault : outcome.warnings)
      repair.warnings.push_back({path, fault.kind, fault.message});
  }
  for (Report::Problem& warning : repair.warnings) {
    warning.path = runs.name_of(warning.path);
    (runs.options().check ? report.problems : report.warnings).push_back(std::move(warning));
  }
}

bool report_problems(const UserRuns& runs, profile::Repair& repair) {
  for (const auto& [path, outcome] : repair.files) {
    for (const store::Fault& fault : outcome.problems)
      repair.problems.push_back({path, fault.kind, fault.message});
  }
  for (const Report::Problem& problem : repair.problems)
    runs.report().problems.push_back({runs.name_of(problem.path), problem.kind, problem.message});
  return !repair.problems.empty();
}

void ApplicationPlans::plan(const std::vector<profile::Application*>& applications,
                            const std::vector<profile::Move>& moves) {
  plan_each(applications, moves, [](auto& one, const profile::Job& job) { return one.plan(job); });
}

void ApplicationPlans::plan_after_undo(const std::vector<profile::Application*>& applications,
                                       const MoveIntent& undone) {
  std::vector<profile::Move> ways_back;
  for (const profile::Move& move : {undone.application_move.value_or(undone.move), undone.move})
    ways_back.push_back({move.to, move.from});
  plan_each(applications, ways_back, [&](auto& one, const profile::Job& job) {
    return one.plan_after_undo(job, undone.undone_run_time);
  });
}

void ApplicationPlans::plan_each(const std::vector<profile::Application*>& applications,
                                 const std::vector<profile::Move>& moves, const PlanOne& plan_one) {
  if (applications.empty()) return;
  match::Stage rules;
  for (const profile::Move& move : moves) drift::add_rules(rules, {{move.from, move.to}});
  drift::SiblingFinder(runs_.fs()).fill(rules);
  profile::allow_paths_from_home(runs_.fs(), rules);
  const match::Matcher matcher({rules});
  const profile::Move& move = moves.front();
  plan::Group number = kWholeRun;
  for (profile::Application* application : applications) {
    const plan::Group group = move.is_pending ? kWholeRun : ++number;
    const profile::Job job{planner_, places_, group, move, matcher, policy_of(runs_.options()),
                           {rules}};
    profile::Repair repair = attempt(*application, job, plan_one);
    check_cancelled(runs_.options());
    if (!report_problems(runs_, repair)) {
      plans_.push_back({application->name(), group, std::move(repair)});
      continue;
    }
    has_failure_ = true;
    planner_.drop_group(group);
    if (!move.is_pending)
      runs_.report().notes.push_back("Left " + application->name() + " as it was.");
  }
}

profile::Repair ApplicationPlans::attempt(profile::Application& application,
                                          const profile::Job& job, const PlanOne& plan_one) {
  profile::Repair repair;
  try {
    const std::size_t earlier_operations = planner_.operations().size();
    repair = plan_one(application, job);
    const plan::Moves::Result moves = planner_.plan_moves();
    for (const plan::Moves::Obstacle& obstacle : moves.obstacles) {
      repair.problems.push_back(
          {places_.absolute(obstacle.file), obstacle.fault.kind, obstacle.fault.message});
    }
    for (const plan::Moves::Renamed& renamed : moves.renamed) {
      repair.notes.push_back("Both are kept: " + places_.absolute(renamed.asked) +
                             " was there already, so the other one is named " +
                             places_.absolute(renamed.given) + ".");
    }
    if (planner_.operations().size() == earlier_operations) {
      repair.summary.clear();
    } else {
      if (repair.summary.empty()) repair.summary = "settings";
      std::ranges::move(application.hold_locks(runs_.ledger().dry_run), std::back_inserter(locks_));
    }
  } catch (const os::Error& error) {
    repair.problems.push_back(problem_from(error, ""));
  } catch (const Failure& failure) {
    if (failure.problem().kind == "interrupted") throw;
    repair.problems.push_back(failure.problem());
  }
  return repair;
}

void ApplicationPlans::drop(plan::Group group) {
  if (std::erase_if(plans_, [&](const Plan& one) { return one.group == group; }) > 0)
    has_failure_ = true;
}

std::vector<Report::Application> ApplicationPlans::summaries() const {
  std::vector<Report::Application> summaries;
  for (const Plan& one : plans_) {
    if (!one.repair.summary.empty()) summaries.push_back({one.name, one.repair.summary});
  }
  return summaries;
}

void ApplicationPlans::report_files() {
  for (Plan& one : plans_) {
    runs_.report().files_scanned += one.repair.files.size();
    report_repair(runs_, one.repair);
  }
}

}  // namespace paths_align::run
