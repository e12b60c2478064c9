#include "run/sources/inner_workspaces.h"

#include <algorithm>
#include <iterator>

#include "drift/drift.h"
#include "profile/project/project.h"
#include "run/call.h"
#include "run/workspace/recovery.h"
#include "run/workspace/work.h"
#include "support/failure.h"
#include "support/files.h"

namespace paths_align::run {
namespace {

using match::Path;
using selection::kStateName;

// Each lock is an open file, of which a process may have as few as 256. The other workspaces are
// locked only while their memory is read or written; the commit guards their files as any others.
constexpr std::size_t kMostLocks = 64;

bool has_state(os::FileSystem& fs, const Path& folder) {
  return fs.is_file(folder.joined(kStateName).joined("version").text());
}

commit::StateFolder locked_state(const UserRuns& runs, const Path& workspace) {
  commit::StateFolder state(runs.fs, workspace.joined(kStateName).text());
  if (!runs.report.dry_run) state.lock(kLockPatience, runs.workers.check_cancelled);
  return state;
}

}  // namespace

commit::StateFolder& InnerWorkspaces::lock(const Path& workspace) {
  if (!locked_.contains(workspace.text())) {
    if (locked_.size() == kMostLocks) locked_.erase(std::prev(locked_.end()));
    locked_.emplace(workspace.text(), locked_state(moving_.runs, workspace));
  }
  return locked_.at(workspace.text());
}

void InnerWorkspaces::plan() {
  os::FileSystem& fs = moving_.runs.fs;
  MoveIntent& intent = moving_.intent;
  for (const std::string& holder : moving_.files.state_holders) {
    if (holder == healed_) continue;
    const Path workspace = intent.folder().joined(holder);
    moving_.runs.warn_of_error(workspace, [&] {
      if (!has_state(fs, workspace)) return;
      if (lock(workspace).is_interrupted()) {
        locked_.erase(workspace.text());
        finish_interrupted(holder);
      }
      const std::string memory = read_file(fs, lock(workspace).memory_file()).value_or("");
      if (!intent.choices.include.empty() || !intent.only.empty()) return;  // not all of it follows
      intent.note_workspace(holder, memory);
      to_follow_.push_back(holder);
    });
    plan_alias_table(holder);
  }
  moving_.run.afterwards([this] { follow(); });
}

void InnerWorkspaces::finish_interrupted(const std::string& workspace) const {
  const Path& folder = moving_.intent.folder();
  Options options{.workspace = folder.joined(workspace).text(),
                  .dry_run = moving_.runs.report.dry_run};
  for (const std::string& root : moving_.files.roots) {
    if (is_at_or_below(workspace, root)) options.root = folder.joined(root).text();
  }
  const Report finished =
      run_session(moving_.runs.fs, options, RootNeed::unless_workspace_given,
                  [](Session& session) { with_state(session, [](const State&) {}); });
  add_all(moving_.runs.report.notes, finished.notes);
  for (const Report::Problem& problem : finished.problems) {
    // Only a run that stays unfinished matters, since this one is about to read every file.
    if (problem.path.empty() || problem.path == kStateName)
      throw Failure(kind_of(problem), problem.message, join(options.workspace, problem.path));
  }
}

void InnerWorkspaces::plan_alias_table(const std::string& holder) const {
  Run& run = moving_.run;
  const auto exists = [&](const Path& path) {
    const std::optional<Path> now = moving_.relocation.on_disk(path);
    return now && selection::may_exist(moving_.runs.fs, *now);
  };
  const auto edit = [&](store::Input& input, store::Sink& sink) {
    store::Outcome outcome;
    try {
      drift::AliasTable table{std::string(input.bytes())};
      const drift::TableEdit drift{drift::chain_of(drift::kDrift, moving_.intent.rules)};
      for (std::string& warning : table.apply(drift, exists))
        outcome.warnings.push_back({ProblemKind::alias, std::move(warning)});
      if (!table.changed()) return outcome;
      sink.replace(input.bytes(), table.text());
      outcome.replacements = 1;
    } catch (const Failure& failure) {
      outcome.problems.push_back({failure.kind(), failure.what()});
    }
    return outcome;
  };
  const std::string name = join(holder, selection::kAliasTableName);
  const plan::PlaceId place =
      run.places().add(std::string(profile::kProject), moving_.intent.folder().text());
  const plan::Task task{
      .file = {place, name}, .group = run.group(), .role = plan::Role::bookkeeping, .edit = edit};
  const store::Outcome outcome = run.planner().plan_file(task).outcome;
  const std::string path = run.places().absolute(task.file);
  Report& report = moving_.runs.report;
  if (outcome.replacements > 0 && report.dry_run) report.aliases_changed = true;
  for (const store::Fault& fault : outcome.warnings) report.warnings.push_back(fault.about(path));
  for (const store::Fault& fault : outcome.problems) report.problems.push_back(fault.about(path));
}

void InnerWorkspaces::follow() {
  if (moving_.intent.move.is_pending) unlock();
  for (const std::string& holder : to_follow_) {
    const auto is_in_it = [&](const Report::Problem& problem) {
      const std::optional<Path> file = Path::parse(problem.path);
      return file && moving_.intent.folder().joined(holder).contains(*file);
    };
    const Path workspace = moving_.intent.move.to.joined(holder);
    if (std::ranges::none_of(moving_.runs.report.problems, is_in_it))
      moving_.runs.warn_of_error(workspace, [&] { follow_in(workspace); });
  }
}

void InnerWorkspaces::follow_in(const Path& workspace) {
  os::FileSystem& fs = moving_.runs.fs;
  commit::StateFolder& state = lock(workspace);
  const std::string before = read_file(fs, state.memory_file()).value_or("");
  std::optional<drift::Memory> memory = drift::read_memory(before);
  // Files that wait for a retry need rules in a certain order, which its own heal works out.
  if (!memory || !memory->retries.empty()) return;
  memory->follow(drift::chain_of(drift::kDrift, moving_.intent.rules));
  if (const std::optional<drift::Location> was = memory->location) {
    drift::Location now{was->root, moving_.relocation.followed(was->workspace)};
    if (now.root) now.root = moving_.relocation.followed(*now.root);
    // Otherwise it remembers an even earlier place, from which it has yet to heal.
    if (selection::same_folder(fs, now.workspace, workspace)) drift::settle_at(now, *memory);
  }
  if (to_text(*memory) != before) state.save_memory(to_text(*memory));
}

std::vector<commit::StateFolder> take_back_memories(UserRuns& runs, const MoveIntent& intent,
                                                    const Path& here) {
  std::vector<commit::StateFolder> locked;
  for (const MoveIntent::Workspace& workspace : intent.workspaces) {
    const Path folder = here.joined(workspace.folder);
    runs.warn_of_error(folder, [&] {
      if (!has_state(runs.fs, folder)) return;
      if (locked.size() == kMostLocks) locked.pop_back();
      commit::StateFolder& state = locked.emplace_back(locked_state(runs, folder));
      state.save_memory(memory_after_undo(workspace.memory_before,
                                          read_file(runs.fs, state.memory_file()).value_or("")));
    });
  }
  return locked;
}

}  // namespace paths_align::run
