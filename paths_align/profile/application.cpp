#include "profile/application.h"

#include <algorithm>

#include "plan/fault.h"
#include "profile/codex/threads.h"
#include "profile/engine/lock_folder.h"
#include "profile/engine/planning.h"
#include "profile/engine/project_folder.h"
#include "support/files.h"

namespace paths_align::profile {

Application::Application(os::FileSystem& fs, Definition definition, std::string source)
    : fs_(fs), definition_(std::move(definition)), source_(std::move(source)) {
  for (const Edition& edition : definition_.editions) {
    Installation installation{definition_, edition.title, Locations(fs, edition)};
    if (installation.locations.places().empty()) continue;
    note_homes(installation.locations);
    installations_.push_back(std::move(installation));
  }
}

bool Application::covers(const std::string& path) const {
  return std::ranges::none_of(
      not_covered_, [&](const std::string& folder) { return is_at_or_below(path, folder); });
}

std::vector<std::string> Application::named_paths() const {
  Patterns patterns = definition_.rollouts ? definition_.rollouts->paths : Patterns();
  if (definition_.rollouts) patterns.push_back(definition_.rollouts->history);
  for (const RunningRule& rule : definition_.running) patterns.push_back(rule.path);
  for (const FolderRule& rule : definition_.folders) add_all(patterns, rule.path);
  for (const FileRule& rule : definition_.files) add_all(patterns, rule.paths);
  std::vector<std::string> paths;
  const auto add = [&](const Locations& locations, const Pattern& pattern) {
    for (const Found& each : locations.find(pattern, OnTheWay::follow)) {
      paths.push_back(each.path);
      if (each.type == os::FileType::link) paths.push_back(real_place(fs_, each.path));
    }
  };
  for (const Installation& installation : installations_) {
    for (const Pattern& pattern : patterns)
      plan::fault_of([&] { add(installation.locations, pattern); });
  }
  return paths;
}

std::vector<match::Path> Application::projects(std::vector<Report::Problem>& unread) const {
  std::vector<match::Path> all;
  for (const Installation& installation : installations_)
    add_all(all, remembered_projects(fs_, installation, unread));
  return all;
}

Repair Application::plan(const ApplicationJob& job) {
  // A killed run may have left nothing else to do, so that this one takes no lock.
  if (!job.planner.is_preview()) {
    for (const std::string& path : lock_folders()) clear_abandoned_lock(fs_, path);
  }
  Repair repair;
  for (const Installation& installation : installations_) {
    Planning planning(installation, job, repair);
    try {
      plan_installation(planning, repair);
    } catch (const store::Error& error) {
      planning.refuse(installation.locations.places().begin()->second, error.kind(), error.what());
    }
    if (!planning.has_changes()) continue;
    std::string text = planning.summary().text();
    if (text.empty()) text = "settings";
    repair.summary += repair.summary.empty() ? "" : "; ";
    repair.summary += definition_.editions.size() > 1 ? installation.title + ": " + text : text;
  }
  repair.plan_moves(job.planner);
  return repair;
}

std::vector<Report::Problem> Application::obstacles_to_undo(const Move& move) {
  std::vector<Report::Problem> problems;
  for (const Installation& installation : installations_) {
    add_all(problems, signs_of_running(fs_, installation, move, true));
    if (!definition_.rollouts) continue;
    add_all(problems,
            codex::open_threads(fs_, installation, codex::threads_around(fs_, installation, move)));
  }
  return problems;
}

Locks Application::hold_locks(bool only_check) {
  Locks locks;
  for (const std::string& path : lock_folders())
    locks.push_back(hold_lock_folder(fs_, path, only_check));
  return locks;
}

std::set<std::string> Application::lock_folders() const {
  std::set<std::string> paths;
  for (const Installation& installation : installations_) {
    for (const FileRule& rule : definition_.files) {
      if (rule.lock_folder.empty()) continue;
      for (const Found& file : installation.locations.find(rule.paths))
        paths.insert(file.path + rule.lock_folder);
    }
  }
  return paths;
}

void Application::note_homes(const Locations& locations) {
  const auto add = [&](const std::string& path) {
    const auto holds_it = [&](const std::string& home) { return is_at_or_below(path, home); };
    if (!path.empty() && std::ranges::none_of(homes_, holds_it)) homes_.push_back(path);
  };
  for (const auto& [name, place] : locations.places()) add(place);
  // A file or folder may be kept elsewhere, behind a link.
  for (const FileRule& rule : definition_.files) {
    for (const Pattern& pattern : rule.paths) {
      // Nobody links a single session or package, and looking at each would slow every start.
      const bool is_one_of_many = (rule.take || !rule.remedy.empty()) &&
                                  parent_of(pattern.glob).find('*') != std::string::npos;
      if (is_one_of_many || contains(pattern.glob, "**")) continue;
      plan::fault_of([&] { std::ranges::for_each(locations.files({pattern}), add); });
    }
  }
  for (const Pattern& pattern : definition_.not_covered) {
    const auto place = locations.places().find(pattern.place);
    if (place != locations.places().end())
      not_covered_.push_back(join(place->second, pattern.glob));
  }
}

void Application::plan_installation(Planning& planning, Repair& repair) {
  const Installation& installation = planning.installation();
  for (const FolderRule& rule : definition_.folders)
    (rule.sessions.empty() ? plan_owned_folders : plan_session_folders)(planning, rule);
  std::set<std::string> threads;
  if (definition_.rollouts) threads = codex::plan_threads(planning);
  for (const FileRule& rule : definition_.files) plan_shared_files(planning, rule);

  const bool has_changes = planning.has_changes();
  add_all(repair.problems, signs_of_running(fs_, installation, planning.job().move, has_changes));
  if (has_changes && definition_.rollouts)
    add_all(repair.problems, codex::open_threads(fs_, installation, threads));
}

}  // namespace paths_align::profile
