
#include <algorithm>

#include "drift/drift.h"
#include "profile/project/project.h"
#include "profile/project/witnesses.h"
#include "profile/relocation.h"
#include "run/workspace/mentions.h"
#include "support/lists.h"
#include "support/text.h"

namespace paths_align::run {
namespace {

// An application is waiting to start, and a workspace may hold a library of videos.
constexpr std::uint64_t kMostBytesToRead = 256 << 20;

// Agents, editors and other tools keep their settings at the top, or in a folder with a dot.
bool may_be_settings(std::string_view path) {
  return path.starts_with('.') || path.find('/') == std::string_view::npos;
}

// The smallest first, for as long as the allowance lasts.
std::vector<selection::FoundFile> affordable(const Session& session,
                                             std::vector<std::string> keys) {
  std::vector<std::pair<std::uint64_t, std::string>> by_size;
  for (std::string& key : keys) {
    try {
      const std::uint64_t size = session.fs.status(session.location.absolute(key)).size;
      by_size.emplace_back(size, std::move(key));
    } catch (const os::Error&) {
      continue;  // it is not this run's file, so it is not this run's problem
    }
  }
  std::ranges::sort(by_size);
  std::vector<selection::FoundFile> files;
  std::uint64_t total = 0;
  for (auto& [size, key] : by_size) {
    if ((total += size) > kMostBytesToRead) break;
    files.push_back({std::move(key)});
  }
  return files;
}

}  // namespace

void name_uncovered_files(const Session& session, const match::Path& old_root) {
  const selection::Location& location = session.location;
  const match::Path& root = location.top();
  const profile::ProjectFiles near_top =
      profile::find_files_near_top(session.fs, root, session.workers);
  std::vector<std::string> keys =
      session.list_files({.with_also = false, .list_unselected = true}).unselected;
  for (const profile::ProjectFiles::File& file : near_top.files) {
    const std::string key = '/' + file.path;
    if (!file.is_link && may_be_settings(file.path) && !session.selection.takes(key, false) &&
        !session.selection.exclude.covers(file.path, false) &&
        !location.workspace.contains(location.path_of(key))) {
      keys.push_back(key);
    }
  }
  const std::vector<selection::FoundFile> files = affordable(session, std::move(keys));
  const std::vector<match::Path> settled{root};
  const std::vector<Mentions> mentions =
      find_mentions(session, files, {drift::guarded_rule(session.fs, old_root, root)},
                    old_root.contains(root) ? settled : std::vector<match::Path>());

  const std::string command = profile::migrate_all_command({old_root, root});
  std::vector<Report::Leftover> in_workspace;
  std::vector<Report::Leftover> in_root;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (mentions[i].rules.empty()) continue;
    const bool is_outside = selection::is_also_key(files[i].key);
    (is_outside ? in_root : in_workspace)
        .push_back({files[i].key.substr(is_outside ? 1 : 0), "not selected", command, command});
  }
  std::vector<Report::Leftover>& leftovers = session.report.leftovers;
  for (const profile::Witness& witness : profile::find_witnesses(session.fs, root, near_top)) {
    if (!witness.root.same_as(old_root)) continue;
    if (match::Path::parse(witness.file)) {
      leftovers.push_back({witness.file, "git worktree", command, command});
    } else {
      in_root.push_back({witness.file, "not selected", command, command});
    }
  }
  add_all(leftovers, profile::sum_up_leftovers(in_workspace, location.workspace.text()));
  add_all(leftovers, profile::sum_up_leftovers(in_root, root.text()));
}

void explain_empty_selection(const Session& session, bool even_if_empty) {
  const std::size_t unselected =
      session.list_files({.with_also = false, .list_unselected = true}).unselected.size();
  if (unselected == 0 && !even_if_empty) return;
  const std::string globs = listed(session.config.include);
  const std::string& workspace = session.location.workspace.text();
  session.report.notes.push_back(
      "No file was selected: " +
      (unselected == 0
           ? workspace + " holds none" +
                 (session.config.exclude.empty() ? "" : " that is not excluded")
           : workspace + " holds " + counted(unselected, "file") + ", and none matches " + globs) +
      ". Choose files with --workspace and --include, or repair a whole project with --all.");
}

}  // namespace paths_align::run
