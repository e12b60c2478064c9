#include "run/sources/neighbour_source.h"

#include <algorithm>
#include <set>

#include "os/process.h"
#include "profile/project/neighbours.h"
#include "profile/project/project.h"
#include "run/guard.h"
#include "select/location.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/shell.h"
#include "support/text.h"

namespace paths_align::run {
namespace {

using match::Path;

Path real_folder(os::FileSystem& fs, const Path& folder) {
  return Path::parse(fs.real_path(folder.text()).value_or("")).value_or(folder);
}

// The files at or below `folder` that the run changes already.
std::set<std::string> planned_in(Run& run, const Path& folder) {
  std::vector<Path> places;
  for (const plan::Place& place : run.places().all())
    places.push_back(real_folder(run.planner().setting().fs, selection::typed_path(place.folder)));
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

}  // namespace

void NeighbourSource::plan(Run& run) {
  const MoveIntent& intent = moving_.intent;
  os::FileSystem& fs = moving_.runs.fs();
  // What a project's own files say of its past justifies no change elsewhere.
  const bool is_proven = std::ranges::all_of(
      moving_.relocation.moves(), [&](const auto& move) { return moving_.is_proven(move.from); });
  std::map<std::string, std::string> found;
  for (const std::string& also : intent.choices.also) {
    if (is_proven) {
      repair(run, selection::typed_path(also));
    } else if (intent.only.empty()) {
      found[also] = also;
    }
  }
  // After a copy, the neighbours are right to point at the original.
  if (intent.applies(profile::kProject) && intent.only.empty() && !moving_.is_copy()) {
    for (const Path& above : profile::neighbourhoods(fs, moving_.relocation))
      search(run, above, found);
  }

  // One command for all, since only a project's last three runs can be undone.
  std::vector<std::string> words{"paths_migrate", intent.move.from.text(), intent.move.to.text(),
                                 "--profile", std::string(profile::kProject)};
  if (intent.move.is_forced) words.emplace_back("--force");
  std::set<std::string> owners;
  for (const auto& [file, owner] : found) {
    if (owners.insert(owner).second) words.insert(words.end(), {"--also", owner});
  }
  const std::string command = command_line(words, os::is_windows());
  for (const auto& [file, owner] : found)
    run.report().leftovers.push_back({file, "neighbour", command, command});
}

profile::ProjectWalk NeighbourSource::walk() const {
  return {.applications = &moving_.runs.applications(),
          .jobs = moving_.runs.ledger().context.jobs,
          .check_cancelled = [this] { check_cancelled(moving_.runs.options()); }};
}

void NeighbourSource::repair(Run& run, const Path& given) {
  os::FileSystem& fs = moving_.runs.fs();
  const auto is_in_project = [&](const Path& path) {
    return std::ranges::any_of(moving_.relocation.moves(), [&](const profile::Move& move) {
      return move.from.contains(path) || move.to.contains(path);
    });
  };
  profile::ProjectWalk options = walk();
  options.include = moving_.intent.choices.include;
  options.exclude = moving_.intent.choices.exclude;
  Path folder = real_folder(fs, given);
  Path whole = folder;
  // A file stands for itself, and so does a link that leads nowhere or into the project.
  if (!given.names().empty() && (!selection::folder_exists(fs, given) || is_in_project(folder))) {
    folder = real_folder(fs, given.without_last(1));
    whole = folder.joined(given.names().back());
    options.takes = [&](std::string_view path, os::FileType) {
      return path == given.names().back();
    };
  }
  if (is_in_project(whole) || !selection::folder_exists(fs, folder)) return;
  const profile::Relocation beside = moving_.relocation.beside(folder);
  project_.repair(run, beside, profile::find_files_beside(fs, beside, options),
                  planned_in(run, folder));
  repaired_.push_back(whole);
}

// It is a preview of --also, for a few files.
void NeighbourSource::search(Run& run, const Path& above,
                             std::map<std::string, std::string>& found) {
  os::FileSystem& fs = moving_.runs.fs();
  const profile::Relocation beside = moving_.relocation.beside(above);
  const profile::ProjectFiles files = profile::find_ties_of_neighbours(fs, beside, walk());
  plan::Places places;
  const plan::Planner::Setting& real = run.planner().setting();
  plan::Planner preview({fs, places, real.state_folder, nullptr, real.jobs, real.check_cancelled});
  const profile::ProjectRepair repair =
      profile::plan_project({.planner = preview,
                             .places = places,
                             .group = 0,
                             .relocation = beside,
                             .files = files,
                             .policy = moving_.policy(),
                             .may_reach_outside = [](const Path&) { return false; },
                             .planned = planned_in(run, above)});
  const auto add = [&](const std::string& path) {
    const Path file = selection::typed_path(path);
    const auto holds_it = [&](const Path& folder) { return folder.contains(file); };
    if (!above.contains(file) || std::ranges::any_of(repaired_, holds_it)) return;
    const std::string relative = selection::relative_to(above, file);
    found.try_emplace(file.text(), above.joined(owner_of(relative, files)).text());
  };
  for (const auto& [path, outcome] : repair.files) {
    if (outcome.replacements > 0) add(path);
  }
  for (const Report::Leftover& leftover : repair.leftovers) add(leftover.path);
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
    if (!selection::is_native(path) || fs.status(path.text()).type == os::FileType::missing)
      throw Failure(ProblemKind::usage, "--also names " + path.text() + ", which does not exist");
  }
}

}  // namespace paths_align::run
