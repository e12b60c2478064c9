
#include <algorithm>
#include <set>

#include "profile/project/neighbours.h"
#include "profile/project/project.h"
#include "run/runs.h"
#include "run/sources/sources.h"
#include "select/location.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/shell.h"
#include "support/text.h"

namespace paths_align::run {
namespace {

using match::Path;

// The files at or below `folder` that the run changes already.
std::set<std::string> planned_in(Run& run, const Path& folder) {
  std::vector<Path> places;
  for (const plan::Place& place : run.places().all())
    places.push_back(selection::real_path(run.planner().fs(), selection::typed_path(place.folder)));
  std::set<std::string> planned;
  for (const plan::Operation& operation : run.planner().operations()) {
    if (run.places().at(operation.file.place).name == profile::kProject) continue;
    const Path file = places[operation.file.place].joined(operation.file.relative);
    if (folder.contains(file)) planned.insert(selection::relative_to(folder, file));
  }
  return planned;
}

// The outermost repository that holds the file, or else the neighbour as a whole.
std::string_view owner_of(std::string_view file, const profile::ProjectFiles& files) {
  for (const std::string& git : files.git_folders) {
    const std::string_view top = name_of(git) == ".git" ? parent_of(git) : git;
    if (!top.empty() && is_at_or_below(file, top)) return top;
  }
  return take_until(file, '/');
}

// Returns what it has repaired.
std::optional<Path> repair(Moving& moving, const Path& given) {
  os::FileSystem& fs = moving.runs.fs;
  const auto is_in_project = [&](const Path& path) {
    return std::ranges::any_of(moving.relocation.moves(), [&](const profile::Move& move) {
      return move.from.contains(path) || move.to.contains(path);
    });
  };
  profile::ProjectWalk options = moving.walk();
  Path folder = selection::real_path(fs, given);
  Path whole = folder;
  // A file stands for itself, and so does a link that leads nowhere or into the project.
  if (!given.names().empty() && (!selection::folder_exists(fs, given) || is_in_project(folder))) {
    folder = selection::real_path(fs, given.without_last(1));
    whole = folder.joined(given.names().back());
    options.takes = [&](std::string_view path, os::FileType) {
      return path == given.names().back();
    };
  }
  if (is_in_project(whole) || !selection::folder_exists(fs, folder)) return std::nullopt;
  const profile::Relocation beside = moving.relocation.beside(folder);
  plan_folder(moving, beside, profile::find_files_beside(fs, beside, options),
              planned_in(moving.run, folder));
  return whole;
}

// Adds each file that points into the old place, with the folder that --also must name for it. It
// is a preview of --also, for a few files.
void search(Moving& moving, const Path& above, const std::vector<Path>& repaired,
            std::map<std::string, std::string>& found) {
  os::FileSystem& fs = moving.runs.fs;
  const profile::Relocation beside = moving.relocation.beside(above);
  const profile::ProjectFiles files = profile::find_ties_of_neighbours(
      fs, beside, {.applications = &moving.runs.applications(), .workers = moving.runs.workers});
  plan::Places places;
  plan::Planner preview({.fs = fs, .places = places, .workers = moving.runs.workers});
  profile::ProjectJob job{{preview, 0, moving.job().policy}, beside, files};
  job.planned = planned_in(moving.run, above);
  profile::Repair repair;
  profile::plan_project(job, repair);
  const auto add = [&](const std::string& path) {
    const Path file = selection::typed_path(path);
    const auto holds_it = [&](const Path& folder) { return folder.contains(file); };
    if (!above.contains(file) || std::ranges::any_of(repaired, holds_it)) return;
    const std::string relative = selection::relative_to(above, file);
    found.try_emplace(file.text(), above.joined(owner_of(relative, files)).text());
  };
  for (const auto& [path, outcome] : repair.files) {
    if (outcome.replacements > 0) add(path);
  }
  for (const Report::Leftover& leftover : repair.leftovers) add(leftover.path);
}

}  // namespace

void plan_neighbours(Moving& moving) {
  const MoveIntent& intent = moving.intent;
  os::FileSystem& fs = moving.runs.fs;
  // What a project's own files say of its past justifies no change elsewhere.
  const bool is_proven = std::ranges::all_of(
      moving.relocation.moves(), [&](const auto& move) { return moving.is_proven(move.from); });
  std::map<std::string, std::string> found;
  std::vector<Path> repaired;
  for (const std::string& also : intent.choices.also) {
    if (is_proven) {
      if (auto whole = repair(moving, selection::typed_path(also))) repaired.push_back(*whole);
    } else if (intent.only.empty()) {
      found[also] = also;
    }
  }
  // After a copy, the neighbours are right to point at the original.
  if (intent.applies(profile::kProject) && intent.only.empty() && !moving.is_copy()) {
    for (const Path& above : profile::neighbourhoods(fs, moving.relocation))
      search(moving, above, repaired, found);
  }

  // One command for all, since only a project's last three runs can be undone.
  std::vector<std::string> words{"paths_migrate", intent.move.from.text(), intent.move.to.text(),
                                 "--profile", std::string(profile::kProject)};
  if (intent.move.is_forced) words.emplace_back("--force");
  std::set<std::string> owners;
  for (const auto& [file, owner] : found) {
    if (owners.insert(owner).second) words.insert(words.end(), {"--also", owner});
  }
  const std::string command = command_line(words);
  for (const auto& [file, owner] : found)
    moving.runs.report.leftovers.push_back({file, "neighbour", command, command});
}

void require_also(os::FileSystem& fs, const Options& options, const std::vector<Path>& project) {
  for (const std::string& text : options.also) {
    const Path path = selection::typed_path(text);
    if (!has_profiles(options))
      throw Failure(ProblemKind::usage, "--also goes with --all or --profile");
    if (std::ranges::any_of(project, [&](const Path& place) { return place.contains(path); })) {
      throw Failure(ProblemKind::usage, "--also is for another folder, and " + path.text() +
                                            " is in the project's own place. Leave it out");
    }
    if (!selection::is_native(path) || !fs.exists(path.text()))
      throw Failure(ProblemKind::usage, "--also names " + path.text() + ", which does not exist");
  }
}

}  // namespace paths_align::run
