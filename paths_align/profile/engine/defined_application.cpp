#include "profile/engine/defined_application.h"

#include <algorithm>
#include <iterator>

#include "plan/fault.h"
#include "profile/codex/threads.h"
#include "profile/engine/lock_folder.h"
#include "profile/engine/project_folder.h"
#include "profile/engine/remembered.h"
#include "profile/engine/running.h"
#include "profile/engine/shared_files.h"
#include "profile/project/files.h"
#include "support/files.h"

namespace paths_align::profile {
namespace {

void append(std::vector<Report::Problem>& problems, std::vector<Report::Problem> more) {
  std::ranges::move(more, std::back_inserter(problems));
}

class DefinedApplication final : public Application {
 public:
  DefinedApplication(os::FileSystem& fs, Definition definition, std::string source)
      : fs_(fs), definition_(std::move(definition)), source_(std::move(source)) {
    for (const Edition& edition : definition_.editions) {
      Installation installation{definition_, edition.title, Locations(fs, edition)};
      if (installation.locations.places().empty()) continue;
      note_homes(installation.locations);
      installations_.push_back(std::move(installation));
    }
  }

  const std::string& name() const override { return definition_.name; }
  const std::string& source() const override { return source_; }
  std::vector<std::string> homes() const override { return homes_; }

  bool covers(const std::string& path) const override {
    return std::ranges::none_of(
        not_covered_, [&](const std::string& folder) { return is_at_or_below(path, folder); });
  }

  std::vector<std::string> named_paths() const override {
    Patterns patterns = definition_.rollouts ? definition_.rollouts->paths : Patterns();
    if (definition_.rollouts) patterns.push_back(definition_.rollouts->history);
    for (const RunningRule& rule : definition_.running) patterns.push_back(rule.path);
    for (const FolderRule& rule : definition_.folders)
      patterns.insert(patterns.end(), rule.path.begin(), rule.path.end());
    for (const FileRule& rule : definition_.files)
      patterns.insert(patterns.end(), rule.paths.begin(), rule.paths.end());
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

  std::vector<match::Path> projects(std::vector<Report::Problem>& unread) const override {
    std::vector<match::Path> all;
    for (const Installation& installation : installations_)
      std::ranges::move(remembered_projects(fs_, installation, unread), std::back_inserter(all));
    return all;
  }

  Repair plan(const Job& job) override {
    // A killed run may have left nothing else to do, so that this one takes no lock.
    const bool is_preview = job.planner.setting().staging == nullptr;
    if (!is_preview) {
      for (const std::string& path : lock_folders()) clear_abandoned_lock(fs_, path);
    }
    Repair repair;
    for (const Installation& installation : installations_) {
      Summary summary;
      Planning planning(installation, job, repair, summary);
      try {
        plan_installation(planning, repair);
      } catch (const store::Error& error) {
        planning.refuse(installation.locations.places().begin()->second, error.kind(),
                        error.what());
      }
      if (!planning.has_changes()) continue;
      const std::string text = summary.text().empty() ? "settings" : summary.text();
      repair.summary += repair.summary.empty() ? "" : "; ";
      repair.summary += definition_.editions.size() > 1 ? installation.title + ": " + text : text;
    }
    return repair;
  }

  std::vector<Report::Problem> obstacles_to_undo(const Move& move) override {
    std::vector<Report::Problem> problems;
    for (const Installation& installation : installations_) {
      append(problems, signs_of_running(fs_, installation, move, true));
      if (!definition_.rollouts) continue;
      append(problems, codex::open_threads(fs_, installation,
                                           codex::threads_around(fs_, installation, move)));
    }
    return problems;
  }

  Locks hold_locks(bool only_check) override {
    Locks locks;
    for (const std::string& path : lock_folders())
      locks.push_back(hold_lock_folder(fs_, path, only_check));
    return locks;
  }

 private:
  std::set<std::string> lock_folders() const {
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

  void note_homes(const Locations& locations) {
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
        if (is_one_of_many || pattern.glob.find("**") != std::string::npos) continue;
        plan::fault_of([&] { std::ranges::for_each(locations.files({pattern}), add); });
      }
    }
    for (const Pattern& pattern : definition_.not_covered) {
      const auto place = locations.places().find(pattern.place);
      if (place != locations.places().end())
        not_covered_.push_back(join(place->second, pattern.glob));
    }
  }

  void plan_installation(Planning& planning, Repair& repair) {
    const Installation& installation = planning.installation();
    for (const FolderRule& rule : definition_.folders)
      (rule.sessions.empty() ? plan_owned_folders : plan_session_folders)(planning, rule);
    std::set<std::string> threads;
    if (definition_.rollouts) threads = codex::plan_threads(planning);
    for (const FileRule& rule : definition_.files) plan_shared_files(planning, rule);

    const bool has_changes = planning.has_changes();
    append(repair.problems, signs_of_running(fs_, installation, planning.job().move, has_changes));
    if (has_changes && definition_.rollouts)
      append(repair.problems, codex::open_threads(fs_, installation, threads));
  }

  os::FileSystem& fs_;
  const Definition definition_;
  const std::string source_;
  std::vector<Installation> installations_;
  std::vector<std::string> homes_;
  std::vector<std::string> not_covered_;
};

}  // namespace

std::unique_ptr<Application> make_application(os::FileSystem& fs, Definition definition,
                                              std::string source) {
  return std::make_unique<DefinedApplication>(fs, std::move(definition), std::move(source));
}

}  // namespace paths_align::profile
