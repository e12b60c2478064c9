// What paths_align does with profiles.
#include <algorithm>
#include <utility>

#include "plan/fault.h"
#include "profile/project/identity.h"
#include "profile/project/project.h"
#include "run/project/commands.h"
#include "run/project/move_run.h"
#include "run/project/project_origin.h"
#include "run/project/project_records.h"
#include "run/runs.h"
#include "run/workspace/recovery.h"
#include "support/failure.h"

namespace paths_align::run {
namespace {

using match::Path;

// Where the two records say that the project was. Only the user's is proof.
struct Sighting {
  MoveIntent::Project records;
  std::optional<profile::Move> proven_move;
  bool is_settled = false;  // both say that it is where it is
};

Sighting last_sighting(os::FileSystem& fs, const Path& root) {
  Sighting sighting{plan_records(fs, {root, root}, "")};
  const auto& own = sighting.records.own_before;
  const auto& users = sighting.records.users_before;
  if (!own || !users) return sighting;
  if (selection::same_folder(fs, users->root, root)) {
    sighting.is_settled = selection::same_folder(fs, own->root, root);
  } else if (profile::occupant_of_old_place(fs, {users->root, root}) == profile::Occupant::none) {
    sighting.proven_move = {users->root, root};
  }
  return sighting;
}

bool asks_for_search(const Options& options) {
  return (has_profiles(options) && !options.at_start) || options.full || options.check;
}

// Nearly every start ends here, having read two small files and no profile.
bool is_at_rest(UserRuns& runs, const Path& root) {
  if (!runs.options.at_start || !runs.options.all || asks_for_search(runs.options)) return false;
  const Sighting sighting = last_sighting(runs.fs, root);
  return sighting.is_settled && sighting.records.users_before->missed.empty() &&
         !runs.is_interrupted();
}

struct Progress {
  bool follows_a_move = false;
  bool has_healed_workspace = false;  // in the same run
  bool is_refused = false;            // it cannot tell what to do, so nothing at all is to change
};

class ProjectHealer {
 public:
  ProjectHealer(Session& session, UserRuns& runs, std::vector<std::string> profiles, Progress& heal)
      : session_(session),
        runs_(runs),
        profiles_(std::move(profiles)),
        heal_(heal),
        root_(session.location.top()),
        is_asked_(asks_for_search(session.options)) {}

  void heal() {
    if (!is_asked_ && !runs_.is_interrupted() && has_nothing_to_do()) return;
    root_ = selection::path_on_disk(session_.fs, root_);
    runs_.lock(true);
    runs_.name_files_from(root_, root_);
    recover(runs_, std::nullopt, [this](Errand errand) { perform(std::move(errand)); });
    if (std::optional<MoveIntent> intent = find_move()) perform({std::move(*intent)});
    if (!runs_.report.ok() && heal_.follows_a_move) return;  // what it has just left can wait
    for (Errand& retry : retries_in(runs_, root_, profiles_)) perform(std::move(retry));
  }

 private:
  bool has_nothing_to_do() const {
    const Sighting sighting = last_sighting(session_.fs, root_);
    const auto is_chosen = [&](const profile::Missed& one) {
      return has_item(profiles_,
                      one.what.starts_with('/') ? profile::kProject : std::string_view(one.what));
    };
    return sighting.is_settled &&
           std::ranges::none_of(sighting.records.users_before->missed, is_chosen);
  }

  // A workspace outside the root is healed by itself, on its own evidence.
  void perform(Errand errand) {
    heal_.follows_a_move = true;
    if (!heal_.has_healed_workspace && errand.intent.move.to.same_as(root_) &&
        session_.has_workspace() && !lies_outside_root(session_)) {
      heal_.has_healed_workspace = true;
      errand.workspace = &session_;
    }
    run_move(runs_, std::move(errand));
  }

  std::optional<MoveIntent> find_move() {
    os::FileSystem& fs = session_.fs;
    const Sighting sighting = last_sighting(fs, root_);
    const auto& own = sighting.records.own_before;
    const bool is_healed =
        (!is_asked_ || heal_.follows_a_move) && own && selection::same_folder(fs, own->root, root_);
    const Origin origin = is_healed ? Origin() : find_origin(session_, own);
    if (!origin.others.empty()) report_disagreement(origin);
    if (origin.roots.empty() && !sighting.proven_move) {
      if (runs_.report.dry_run || sighting.is_settled) return std::nullopt;
      const auto record = [&] {
        profile::write_own_record(fs, root_, sighting.records.after);
        profile::write_users_record(fs, sighting.records.after);
      };
      if (session_.options.at_start) {
        plan::fault_of(record);  // a read-only project must not be complained of at every start
      } else {
        runs_.warn_of_error(root_, record);
      }
      return std::nullopt;
    }

    MoveIntent intent{.move = origin.roots.empty() ? *sighting.proven_move
                                                   : profile::Move{origin.roots[0], root_},
                      .source = drift::kDrift,
                      .proven_move = sighting.proven_move,
                      .profiles = profiles_,
                      .choices = MoveIntent::Choices::of(session_.options)};
    for (std::size_t i = 1; i < origin.roots.size(); ++i)
      intent.earlier_moves.push_back({origin.roots[i], root_});
    const bool has_applications = profiles_.size() > (intent.applies(profile::kProject) ? 1 : 0);
    if (origin.roots.empty()) std::erase(intent.profiles, profile::kProject);
    if (has_applications && !sighting.is_settled && !sighting.records.users_before &&
        profile::occupant_of_old_place(fs, intent.move) != profile::Occupant::original) {
      runs_.warn(ProblemKind::unproven,
                 "this project's files say that it was at " + intent.move.from.text() +
                     ", but your own state folder has no record of that, so none of your settings "
                     "changed, and no application's history or "
                     "trust was moved. If it is true, run: " +
                     profile::migrate_all_command(intent.move));
    }
    return intent;
  }

  void report_disagreement(const Origin& origin) {
    const std::string candidates = describe_candidates(origin.others, root_);
    if (origin.roots.empty() && has_profiles(session_.options)) {
      heal_.is_refused = true;
      throw Failure(ProblemKind::drift,
                    "this project's files disagree on where it was, so nothing was "
                    "changed. Run the command for each place that is right: " +
                        candidates);
    }
    runs_.warn(
        ProblemKind::drift,
        "these files name a place where this project is not known to have been, and were left: " +
            candidates);
  }

  Session& session_;
  UserRuns& runs_;
  const std::vector<std::string> profiles_;
  Progress& heal_;
  Path root_;
  const bool is_asked_;
};

}  // namespace

bool heal_project(Session& session) {
  const Options& options = session.options;
  Progress heal;
  // Whatever else goes wrong here, the workspace is healed.
  session.attempt([&] {
    UserRuns runs(session, {session.location.top()});
    if (is_at_rest(runs, session.location.top())) return;
    std::vector<std::string> profiles =
        has_profiles(options) ? choose_profiles(runs)
                              : choose_profiles(runs, session.config.profiles, ProblemKind::config);
    ProjectHealer(session, runs, std::move(profiles), heal).heal();
    if (heal.follows_a_move || !has_profiles(options) || options.at_start ||
        session.has_workspace())
      return;
    session.report.notes.emplace_back(
        "No memory, virtual environment, CMake cache or worktree shows that this project has "
        "moved. If it has, run paths_migrate OLD NEW --all.");
  });
  if (!heal.follows_a_move) session.names.project.clear();
  return !heal.is_refused && !heal.has_healed_workspace &&
         !has_item(session.report.problems, ProblemKind::usage, kind_of);
}

}  // namespace paths_align::run
