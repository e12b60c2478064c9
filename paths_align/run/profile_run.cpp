#include "run/profile_run.h"

#include <algorithm>
#include <set>

#include "os/process.h"
#include "profile/project.h"
#include "run/application_plans.h"
#include "run/folder_rename.h"
#include "run/guard.h"
#include "run/project_memory.h"
#include "run/rewrite.h"
#include "support/failure.h"
#include "support/text.h"

namespace paths_align::run {
namespace {

using profile::Move;

// The move as applications store it, and as it was given if that differs.
std::vector<Move> spellings_of(os::FileSystem& fs, const Move& move) {
  const Move real = profile::real_move(fs, move);
  if (real.from.same_as(move.from) && real.to.same_as(move.to)) return {move};
  return {real, move};
}

class ProfileRun {
 public:
  ProfileRun(UserRuns& runs, const profile::Applications& known, const ProfileRequest& request)
      : runs_(runs),
        report_(runs.report()),
        known_(known),
        request_(request),
        group_(request.move.is_pending ? ApplicationPlans::kWholeRun : 0),
        intent_{.move = request.move,
                .chain = {{request.source, {{request.move.from, request.move.to}}}}},
        memory_(runs),
        transaction_(runs.ledger().context),
        places_(transaction_.journal().places),
        planner_(
            transaction_.planning(report_.dry_run, [&runs] { check_cancelled(runs.options()); })),
        applications_(runs, planner_, places_) {}

  void run() {
    const std::size_t earlier_problems = report_.problems.size();
    report_rules(report_, {intent_.chain});
    require_unicode(report_);
    if (request_.repairs_project) plan_project();
    if (request_.proven_move) plan_applications(*request_.proven_move);
    if (request_.records_root)
      intent_.projects.push_back(plan_records(runs_.fs(), request_.move, ""));
    if (request_.move.is_pending) {
      if (report_.problems.size() == earlier_problems)
        plan_rename(request_.move, planner_, places_, group_);
      if (report_.problems.size() > earlier_problems) return refuse_rename();
    }
    report_repair(runs_, project_);
    applications_.report_files();
    if (!report_.dry_run && !commit()) return;

    for (Report::Leftover& leftover : project_.leftovers) {
      leftover.path = runs_.name_of(leftover.path);
      report_.leftovers.push_back(std::move(leftover));
    }
    for (const Report::Kept& kept : project_.kept)
      report_.kept.push_back({runs_.name_of(kept.path), kept.kind});
    std::set<std::string> tracked;
    for (const std::string& path : project_.tracked) tracked.insert(runs_.name_of(path));
    for (Report::File& file : report_.files) file.tracked = tracked.contains(file.path);
    intent_.applications = applications_.summaries();
    runs_.report_moves(intent_);
  }

 private:
  std::vector<Move> moves_of_project() const {
    std::vector<Move> moves = spellings_of(runs_.fs(), request_.move);
    std::ranges::reverse(moves);  // the files are named as the user gave their folder
    moves.insert(moves.end(), request_.earlier_moves.begin(), request_.earlier_moves.end());
    return moves;
  }

  bool is_proven(const match::Path& stale) const {
    return request_.proven_move &&
           std::ranges::any_of(spellings_of(runs_.fs(), *request_.proven_move),
                               [&](const Move& move) { return move.from.contains(stale); });
  }

  void plan_project() {
    const Options& options = runs_.options();
    const profile::Relocation relocation(runs_.fs(), moves_of_project());
    intent_.chain = {{request_.source, relocation.rules()}};
    report_rules(report_, {intent_.chain});
    const match::Path& folder = relocation.folder();
    const profile::ProjectFiles files =
        profile::find_project_files(runs_.fs(), folder,
                                    {.include = options.include,
                                     .exclude = options.exclude,
                                     .applications = &known_,
                                     .jobs = runs_.ledger().context.jobs,
                                     .check_cancelled = planner_.setting().check_cancelled});
    memory_.lock_workspaces(folder, files, intent_);
    if (!options.include.empty()) intent_.workspaces.clear();  // they have not wholly followed
    project_ = profile::plan_project(
        {.planner = planner_,
         .places = places_,
         .group = group_,
         .relocation = relocation,
         .files = files,
         .policy = policy_of(options),
         .may_reach_outside = [this](const match::Path& stale) { return is_proven(stale); },
         .on_progress = options.on_progress});
    report_.files_scanned += project_.files_scanned;
    report_problems(runs_, project_);
    memory_.plan_alias_tables(folder, files, intent_, planner_, places_, group_);

    for (const std::string& holder : files.state_holders) {
      if (holder.empty() && request_.records_root) continue;
      MoveIntent::Project project = plan_records(runs_.fs(), request_.move, holder);
      if (project.own_before &&
          relocation.followed(project.own_before->root).same_as(project.after.root))
        intent_.projects.push_back(std::move(project));
    }
  }

  void plan_applications(const Move& move) {
    const std::vector<Move> spellings = spellings_of(runs_.fs(), move);
    intent_.application_move = spellings.front();
    applications_.plan(request_.applications, spellings);
  }

  void refuse_rename() const {
    report_.aliases_changed = false;
    report_.notes.emplace_back(
        "Nothing was moved or changed: --move needs every check to pass. Mend the problems, or "
        "pass those files over with --exclude.");
  }

  // The user's record stays behind for as long as an application does, so that it is tried again.
  void hold_back_records() {
    for (MoveIntent::Project& project : intent_.projects) {
      const auto& recorded = project.users_before;
      if (!recorded || recorded->id != project.after.id) continue;
      project.users_follows =
          request_.is_complete && !applications_.has_failure() && is_proven(recorded->root);
    }
  }

  // Returns false if the whole run was taken back.
  bool commit() {
    const Ledger& ledger = runs_.ledger();
    check_cancelled(runs_.options());
    intent_.applications = applications_.summaries();
    hold_back_records();
    if (planner_.operations().empty()) {
      memory_.follow(intent_);
      return true;
    }
    transaction_.journal().intent = write_move_intent(intent_);
    transaction_.publish(planner_.take_operations());
    if (request_.move.is_pending && os::is_windows()) memory_.unlock();
    std::vector<commit::Setback> setbacks = transaction_.apply();
    const bool is_taken_back = request_.move.is_pending && !setbacks.empty();
    for (const commit::Setback& setback : setbacks) applications_.drop(setback.group);
    ledger.report_setbacks(places_, std::move(setbacks));
    ledger.report_applied(transaction_);
    hold_back_records();
    if (!is_taken_back) memory_.follow(intent_);
    const auto stands = [this](const plan::Operation& one) { return transaction_.stands(one); };
    if (std::ranges::any_of(transaction_.journal().operations, stands))
      report_.undo_commands = {kUndoAll};
    ledger.report_setbacks(places_, transaction_.finish(""));
    if (is_taken_back) refuse_rename();
    return !is_taken_back;
  }

  UserRuns& runs_;
  Report& report_;
  const profile::Applications& known_;
  const ProfileRequest& request_;
  const plan::Group group_;
  MoveIntent intent_;
  ProjectMemory memory_;
  commit::Transaction transaction_;
  plan::Places& places_;
  plan::Planner planner_;
  ApplicationPlans applications_;
  profile::ProjectRepair project_;
};

}  // namespace

ChosenProfiles choose_profiles(os::FileSystem& fs, const std::vector<std::string>& names,
                               const char* failure_kind, Report& report) {
  ChosenProfiles chosen{profile::load_applications(fs)};
  const auto is_chosen = [&](std::string_view name) {
    return names.empty() || std::ranges::count(names, name) > 0;
  };
  chosen.has_project = is_chosen(profile::kProject);
  std::vector<std::string> known{std::string(profile::kProject)};
  for (const auto& application : chosen.known.all) {
    known.push_back(application->name());
    if (is_chosen(application->name()) && !application->homes().empty())
      chosen.applications.push_back(application.get());
  }
  // A profile that cannot be read matters if it may be among the chosen.
  const auto unknown = std::ranges::find_if(
      names, [&](const std::string& name) { return std::ranges::count(known, name) == 0; });
  std::ranges::copy(chosen.known.problems,
                    std::back_inserter(names.empty() || unknown != names.end() ? report.problems
                                                                               : report.warnings));
  if (unknown == names.end()) return chosen;
  throw Failure(failure_kind,
                "there is no profile named " + *unknown + ". The profiles are " + listed(known));
}

void run_profiles(UserRuns& runs, const profile::Applications& known,
                  const ProfileRequest& request) {
  runs.name_files_from(request.move);
  ProfileRun(runs, known, request).run();
}

}  // namespace paths_align::run
