
#include <algorithm>
#include <chrono>
#include <map>
#include <tuple>

#include "doctor/project_search.h"
#include "plan/fault.h"
#include "plan/planner.h"
#include "profile/engine/reading.h"
#include "profile/project/identity.h"
#include "profile/relocation.h"
#include "run/call.h"
#include "run/project/move_run.h"
#include "select/toolchain/checksums.h"

namespace paths_align::doctor_detail {
namespace {

using match::Path;

// Each preview reads all that an application has, so hundreds of them would take minutes.
constexpr std::chrono::seconds kTimeForPreviews{20};

struct Remembered {
  Path folder;
  std::vector<profile::Application*> by;
};

// An empty folder is as good as gone: an editor that was left open may have made it again.
bool is_gone(os::FileSystem& fs, const Path& folder) {
  if (!selection::is_native(folder) || folder.is_share()) return false;
  return !selection::may_exist(fs, folder) ||
         (selection::folder_exists(fs, folder) && !profile::is_occupied(fs, folder));
}

// A session may begin by naming the commit that it started from.
void take_clues(os::FileSystem& fs, const std::string& file, Clues& clues) {
  constexpr std::size_t kMostFiles = 200;
  constexpr std::size_t kCommitSize = 40;
  if (clues.files.size() >= kMostFiles) return;
  for (const Path& path : profile::paths_in(fs, file, {})) {
    if (clues.files.size() < kMostFiles && clues.folder.contains(path) &&
        !path.same_as(clues.folder))
      clues.files.insert(selection::relative_to(clues.folder, path));
  }
  if (!file.ends_with(".jsonl")) return;
  store::Input input(fs);
  input.open_file(file);
  const std::string_view first_line = input.bytes().substr(0, input.bytes().find('\n'));
  if (first_line.find(clues.folder.names().back()) == std::string_view::npos) return;
  for (const std::string_view digits : selection::hex_runs(first_line, kCommitSize))
    if (digits.size() == kCommitSize) clues.commits.emplace(digits);
}

class LostProjects {
 public:
  explicit LostProjects(run::UserRuns& runs) : runs_(runs), fs_(runs.fs) {}

  std::vector<Report::MissingFolder> find() {
    const std::vector<Remembered> gone = gone_projects();
    std::vector<Report::MissingFolder> missing;
    std::vector<Clues> clues;
    for (const Remembered& project : gone) {
      clues.push_back({project.folder});
      // Where it went makes little difference to what would follow it.
      const Path anywhere = project.folder.without_last(1).joined("paths_align-nowhere");
      missing.push_back(at_stake(project, anywhere, &clues.back()));
    }
    const std::vector<Verdict> verdicts = search_projects(runs_, clues);

    std::vector<Report::MissingFolder> listed;
    for (std::size_t i = 0; i < gone.size(); ++i) {
      const std::optional<Path>& place = verdicts[i].place;
      // The command for a folder takes along what was below it.
      bool is_covered = !place && selection::may_exist(fs_, gone[i].folder);
      for (std::size_t above = 0; above < i && !is_covered; ++above) {
        const auto moved = gone[i].folder.moved(gone[above].folder,
                                                verdicts[above].place.value_or(gone[above].folder));
        is_covered = moved && (!place || place->same_as(*moved));
      }
      if (is_covered || missing[i].applications.empty()) continue;
      Report::MissingFolder& entry =
          listed.emplace_back(place ? at_stake(gone[i], *place, nullptr) : missing[i]);
      if (entry.applications.empty()) entry = missing[i];
      entry.evidence = verdicts[i].evidence;
      if (!place) continue;
      entry.suggestion = place->text();
      entry.command = profile::migrate_all_command({gone[i].folder, *place});
    }
    std::ranges::stable_sort(listed, std::greater(), [](const Report::MissingFolder& one) {
      return std::tuple(one.suggestion.has_value(), one.references);
    });
    if (is_late_) runs_.report.notes.emplace_back("There was no time to count what each has.");
    return listed;
  }

 private:
  // Each comes after the folders above it.
  std::vector<Remembered> gone_projects() {
    const std::vector<std::string> chosen = run::choose_profiles(runs_);
    std::map<std::string, Remembered> projects;
    for (const auto& application : runs_.applications().all) {
      if (!has_item(chosen, application->name())) continue;
      for (const Path& folder : application->projects(runs_.report.warnings)) {
        auto& by = projects.try_emplace(folder.text(), Remembered{folder}).first->second.by;
        if (!has_item(by, application.get())) by.push_back(application.get());
      }
    }
    std::vector<Remembered> gone;
    for (const auto& [text, project] : projects) {
      if (project.folder.names().empty() || !is_gone(fs_, project.folder)) continue;
      for (Remembered& above : gone) {
        if (!above.folder.contains(project.folder)) continue;
        for (profile::Application* one : project.by)
          if (!has_item(above.by, one)) above.by.push_back(one);
      }
      gone.push_back(project);
    }
    return gone;
  }

  // Previews the move, so the answer is in the words that the command itself will use.
  Report::MissingFolder at_stake(const Remembered& project, const Path& place, Clues* clues) {
    Report::MissingFolder missing{project.folder.text()};
    const profile::Move move{project.folder, place};
    is_late_ = std::chrono::steady_clock::now() - start_ > kTimeForPreviews;
    for (profile::Application* application : project.by) {
      profile::Repair repair;
      const bool has_failed =
          is_late_ || plan::fault_of([&] { repair = preview(*application, move); });
      if (repair.summary.empty() && !has_failed && repair.problems.empty()) continue;
      missing.applications.push_back(
          {application->name(), repair.summary.empty() ? "not counted" : repair.summary});
      runs_.report.files_scanned += repair.files_scanned;
      for (const profile::Repair::File& file : repair.files) {
        missing.references += file.outcome.replacements;
        if (clues != nullptr && file.outcome.replacements > 0)
          plan::fault_of([&] { take_clues(fs_, file.path, *clues); });
      }
    }
    return missing;
  }

  profile::Repair preview(profile::Application& application, const profile::Move& move) const {
    const profile::Relocation relocation(fs_, {move});
    plan::Places places;
    plan::Planner planner({fs_, places, runs_.folder().path(), nullptr, runs_.workers});
    return application.plan({{planner, 1, store::default_policy()}, move, relocation.rules()});
  }

  run::UserRuns& runs_;
  os::FileSystem& fs_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool is_late_ = false;
};

}  // namespace

Report find_lost_projects(os::FileSystem& fs, const Options& options) {
  return run::run_call(fs, options, [&](const run::Call& call) {
    call.report.missing.emplace();
    run::UserRuns runs(call, {});
    call.report.missing = LostProjects(runs).find();
  });
}

}  // namespace paths_align::doctor_detail
