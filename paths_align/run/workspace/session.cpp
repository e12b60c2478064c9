#include "run/workspace/session.h"

#include "run/call.h"
#include "run/project/project_origin.h"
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

Session open_session(const Call& call, RootNeed need) {
  const auto& [fs, options, report, names, workers] = call;
  std::optional<Path> root;
  selection::Config config;
  if (need != RootNeed::unless_workspace_given || options.workspace.empty() ||
      !options.root.empty()) {
    root = need == RootNeed::project ? find_project_root(fs, options)
                                     : selection::find_root(fs, options.root, options.start);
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

  names.location = {root, folder};
  return {call, {root, folder}, selection::Selection(fs, config), report.dry_run, config};
}

}  // namespace

bool Session::has_workspace() const { return selection::folder_exists(fs, location.workspace); }

void Session::require_workspace() const {
  if (has_workspace()) return;
  throw Failure(ProblemKind::config,
                "the workspace " + location.workspace.text() +
                    " is not a folder. Name the folder to scan with --workspace");
}

selection::Found Session::list_files(selection::FindOptions walk_options) const {
  walk_options.workers = workers;
  return selection::find_files(fs, location, selection, walk_options);
}

selection::Found Session::find_files(const selection::FindOptions& walk_options) const {
  selection::Found found = list_files(walk_options);
  for (const selection::Obstacle& obstacle : found.unreadable) {
    if (obstacle.problem.path.empty()) throw Failure(ProblemKind::io, obstacle.problem.message);
    report.problems.push_back(in_full(obstacle.problem));
  }
  if (walk_options.known != nullptr) return found;  // a quiet boot repeats no advice
  for (const std::string& glob : found.idle_also) {
    warn(ProblemKind::config, "the \"also\" glob " + glob + " matches no file under " +
                                  location.top().text() +
                                  " outside the workspace. Correct or remove it");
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
  return command_line(words);
}

Report::Problem Session::in_full(Report::Problem problem) const {
  if (!problem.path.empty()) problem.path = location.absolute(problem.path);
  return problem;
}

Report::Problem nothing_to_check() {
  return {"", kind_name(ProblemKind::config),
          "--check found no file to read. Correct --workspace, --include or --exclude"};
}

Report run_session(os::FileSystem& fs, const Options& options, RootNeed need,
                   const std::function<void(Session&)>& body) {
  return run_call(fs, options, [&](const Call& call) {
    Session session = open_session(call, need);
    body(session);
  });
}

}  // namespace paths_align::run
