#pragma once

#include <functional>
#include <string>
#include <vector>

#include "profile/application.h"
#include "run/user_runs.h"

namespace paths_align::run {

// What the user asked of every store.
store::Policy policy_of(const Options& options);

// Adds what a profile has planned to the report: its warnings, its notes, and a preview's files.
void report_repair(const UserRuns& runs, profile::Repair& repair);
// Moves every problem, the files' own too, into the report. Returns whether there were any.
bool report_problems(const UserRuns& runs, profile::Repair& repair);

// Plans applications into one run, each wholly or not at all, and holds their locks while it lives.
class ApplicationPlans {
 public:
  // The group of everything in a run that renames the folder, which is then applied all or not at
  // all. In any other run, each application has a higher number to itself.
  static constexpr plan::Group kWholeRun = 1;

  ApplicationPlans(UserRuns& runs, plan::Planner& planner, plan::Places& places)
      : runs_(runs), planner_(planner), places_(places) {}

  // `moves` are the spellings of one move. The first is the one that applications store.
  void plan(const std::vector<profile::Application*>& applications,
            const std::vector<profile::Move>& moves);
  void plan_after_undo(const std::vector<profile::Application*>& applications,
                       const MoveIntent& undone);

  bool has_failure() const { return has_failure_; }
  // Forgets the application of this group, which has had a setback.
  void drop(plan::Group group);
  std::vector<Report::Application> summaries() const;
  void report_files();

 private:
  struct Plan {
    std::string name;
    plan::Group group;
    profile::Repair repair;
  };
  using PlanOne = std::function<profile::Repair(profile::Application&, const profile::Job&)>;

  void plan_each(const std::vector<profile::Application*>& applications,
                 const std::vector<profile::Move>& moves, const PlanOne& plan_one);
  profile::Repair attempt(profile::Application& application, const profile::Job& job,
                          const PlanOne& plan_one);

  UserRuns& runs_;
  plan::Planner& planner_;
  plan::Places& places_;
  std::vector<Plan> plans_;
  profile::Locks locks_;
  bool has_failure_ = false;
};

}  // namespace paths_align::run
