#include "run/session.h"

#include <algorithm>
#include <thread>
#include <tuple>

#include "os/process.h"
#include "select/config.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/shell.h"

namespace paths_align::run {
namespace {

using match::Path;

Path workspace_of(const Options& options, const selection::Config& config,
                  const std::optional<Path>& root) {
  if (!options.workspace.empty() || !root) return selection::typed_path(options.workspace);
  const std::string& named = config.workspace;
  const bool is_absolute = Path::parse(named) || named == "~" || named.starts_with("~/");
  return selection::typed_path(is_absolute ? named : join(root->text(), named));
}

Session open_session(os::FileSystem& fs, const Options& options, RootNeed need, Report& report) {
  std::optional<Path> root;
  selection::Config config;
  if (need == RootNeed::always || options.workspace.empty() || !options.root.empty()) {
    root = selection::find_root(fs, options.root, options.start);
    report.root = root->text();
    config = selection::read_config(fs, *root);
  }
  const Path folder = workspace_of(options, config, root);
  report.workspace = folder.text();
  if (!options.include.empty()) config.include = options.include;
  if (!options.exclude.empty()) config.exclude = options.exclude;
  if (!options.skip_keys.empty()) config.skip_keys = options.skip_keys;
  config.links = config.links || options.links;
  config.blobs = config.blobs || options.blobs;

  // Each thread may hold a whole document, and beyond a few the disk is the limit.
  const unsigned jobs = options.jobs != 0
                            ? std::min(options.jobs, 256U)
                            : std::clamp(std::thread::hardware_concurrency(), 1U, 12U);
  return {fs, options, report, {root, folder}, selection::Selection(config), jobs, report.dry_run};
}

void put_in_order(std::vector<Report::Problem>& problems) {
  const auto fields = [](const Report::Problem& p) { return std::tie(p.path, p.kind, p.message); };
  std::ranges::sort(problems, {}, fields);
  const auto same = [&](const auto& a, const auto& b) { return fields(a) == fields(b); };
  problems.erase(std::unique(problems.begin(), problems.end(), same), problems.end());
}

// A file that both recovery and the run itself changed is listed once.
void put_in_order(std::vector<Report::File>& files) {
  std::ranges::sort(files, {}, &Report::File::path);
  std::size_t kept = 0;
  for (Report::File& file : files) {
    if (kept > 0 && files[kept - 1].path == file.path) {
      files[kept - 1].replacements += file.replacements;
    } else {
      std::swap(files[kept++], file);
    }
  }
  files.resize(kept);
}

void put_in_order(std::vector<Report::Leftover>& leftovers) {
  const auto fields = [](const Report::Leftover& each) { return std::tie(each.path, each.kind); };
  std::ranges::sort(leftovers, {}, fields);
  leftovers.erase(std::ranges::unique(leftovers, {}, fields).begin(), leftovers.end());
}

void conclude(Report& report, const std::optional<selection::Location>& location) {
  const auto show_paths = [&](auto& items) {
    for (auto& item : items) {
      if (location && selection::is_also_key(item.path)) item.path = location->display(item.path);
    }
  };
  show_paths(report.files);
  show_paths(report.changes);
  show_paths(report.problems);
  show_paths(report.warnings);
  show_paths(report.leftovers);
  put_in_order(report.leftovers);
  put_in_order(report.files);
  put_in_order(report.problems);
  put_in_order(report.warnings);
  std::ranges::stable_sort(report.changes, {}, &Report::Change::path);
  for (const Report::File& file : report.files) report.replacements += file.replacements;
}

}  // namespace

void Session::check_cancelled() const {
  if (options.cancel != nullptr && *options.cancel) {
    throw Failure("interrupted", "interrupted before it replaced any file. Run it again");
  }
}

bool Session::has_workspace() const { return selection::folder_exists(fs, location.workspace); }

void Session::require_workspace() const {
  if (has_workspace()) return;
  throw Failure("config", "the workspace " + location.workspace.text() +
                              " is not a folder. Name the folder to scan with --workspace");
}

selection::Found Session::find_files(selection::FindOptions walk_options) const {
  walk_options.jobs = jobs;
  walk_options.check_cancelled = [this] { check_cancelled(); };
  selection::Found found = selection::find_files(fs, location, selection, walk_options);
  for (const selection::Obstacle& obstacle : found.unreadable) {
    if (obstacle.problem.path.empty()) throw Failure("io", obstacle.problem.message);
    report.problems.push_back(obstacle.problem);
  }
  if (walk_options.known != nullptr) return found;  // a quiet boot repeats no advice
  for (const std::string& glob : found.idle_also) {
    report.warnings.push_back({"", "config",
                               "the \"also\" glob " + glob + " matches no file under " +
                                   location.top().text() +
                                   " outside the workspace. Correct or remove it"});
  }
  return found;
}

std::string Session::command(std::vector<std::string> words, std::string_view only) const {
  const auto add = [&](const std::string& option, const std::string& value) {
    if (value.starts_with('-')) return words.push_back(option + "=" + value);
    words.insert(words.end(), {option, value});
  };
  // Given only a workspace, paths_migrate would look for no root, and so miss the configuration.
  if (location.root &&
      (!options.root.empty() || !options.workspace.empty() || !options.start.empty())) {
    add("--root", location.root->text());
  }
  if (!options.workspace.empty()) add("--workspace", location.workspace.text());
  if (only.empty()) {
    for (const std::string& glob : options.include) add("--include", glob);
    for (const std::string& glob : options.exclude) add("--exclude", glob);
  } else if (selection::is_also_key(only)) {
    add("--exclude", "*");
  } else {
    add("--include", selection::glob_for(only));
  }
  for (const std::string& key : options.skip_keys) add("--skip-key", key);
  if (options.links) words.emplace_back("--links");
  if (options.blobs) words.emplace_back("--blobs");
  return command_line(words, os::is_windows());
}

void Session::add_unverified(Report::Problem problem) const {
  (options.check ? report.problems : report.warnings).push_back(std::move(problem));
}

Report::Problem nothing_to_check() {
  return {"", "config",
          "--check found no file to read. Correct --workspace, --include or --exclude"};
}

Report run_session(os::FileSystem& fs, const Options& options, RootNeed need,
                   const std::function<void(Session&)>& body) {
  Report report;
  report.dry_run = options.dry_run || options.check;
  std::optional<selection::Location> location;
  try {
    Session session = open_session(fs, options, need, report);
    location = session.location;
    body(session);
  } catch (const Failure& failure) {
    report.problems.push_back(failure.problem());
  } catch (const os::Error& error) {
    report.problems.push_back(problem_from(error, ""));
  } catch (const std::bad_alloc&) {
    report.problems.push_back({"", "limit", "out of memory. Free some, or run with -j 1"});
  } catch (const std::exception& error) {
    report.problems.push_back({"", "internal", std::string(error.what()) + ". Please report this"});
  }
  conclude(report, location);
  return report;
}

}  // namespace paths_align::run
