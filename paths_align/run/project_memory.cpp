#include "run/project_memory.h"

#include <algorithm>

#include "drift/drift.h"
#include "profile/project.h"
#include "run/guard.h"
#include "run/recovery.h"
#include "run/work.h"
#include "support/failure.h"
#include "support/files.h"

namespace paths_align::run {
namespace {

using match::Path;
using selection::kAliasTableName;
using selection::kStateName;

bool is_workspace(os::FileSystem& fs, const Path& folder) {
  return fs.status(folder.joined(kStateName).joined("version").text()).type == os::FileType::file;
}

}  // namespace

template <typename Attempt>
void ProjectMemory::attempt(const Path& folder, Attempt body) {
  try {
    body();
  } catch (const os::Error& error) {
    runs_.report().warnings.push_back(problem_from(error, runs_.name_of(folder.text())));
  }
}

commit::StateFolder& ProjectMemory::lock(const Path& workspace) {
  const std::string path = workspace.joined(kStateName).text();
  const auto [entry, is_new] = locked_.try_emplace(path, runs_.fs(), path, runs_.name_of(path));
  if (is_new && !runs_.ledger().dry_run)
    entry->second.lock(kLockPatience, [this] { check_cancelled(runs_.options()); });
  return entry->second;
}

void ProjectMemory::lock_workspaces(const Path& folder, const profile::ProjectFiles& files,
                                    MoveIntent& intent) {
  for (const std::string& relative : files.state_holders) {
    const Path workspace = folder.joined(relative);
    attempt(workspace, [&] {
      if (!is_workspace(runs_.fs(), workspace)) return;
      if (lock(workspace).is_interrupted()) {
        locked_.erase(workspace.joined(kStateName).text());
        finish_interrupted(folder, files, relative);
      }
      intent.workspaces.push_back(
          {relative, read_file(runs_.fs(), lock(workspace).memory_file()).value_or("")});
    });
  }
}

void ProjectMemory::finish_interrupted(const Path& folder, const profile::ProjectFiles& files,
                                       const std::string& workspace) {
  Options options{.workspace = folder.joined(workspace).text(), .dry_run = runs_.ledger().dry_run};
  for (const std::string& root : files.roots) {
    if (profile::is_at_or_below(workspace, root)) options.root = folder.joined(root).text();
  }
  const Report finished =
      run_session(runs_.fs(), options, RootNeed::unless_workspace_given,
                  [](Session& session) { with_state(session, [](const State&) {}); });
  std::ranges::copy(finished.notes, std::back_inserter(runs_.report().notes));
  for (const Report::Problem& problem : finished.problems) {
    const Report::Problem named{join(workspace, problem.path), problem.kind, problem.message};
    // Only a run that stays unfinished matters, since this one is about to read every file.
    if (problem.path.empty() || problem.path == kStateName)
      throw Failure(named.kind, named.message, named.path);
  }
}

void ProjectMemory::plan_alias_tables(const Path& folder, const profile::ProjectFiles& files,
                                      const MoveIntent& intent, plan::Planner& planner,
                                      plan::Places& places, plan::Group group) {
  const auto exists = [&](const Path& path) {
    const profile::Move& move = intent.move;
    const auto now = move.is_pending ? path.moved(move.to, move.from) : std::nullopt;
    return selection::may_exist(runs_.fs(), now.value_or(path));
  };
  const auto edit = [&](store::Input& input, store::Sink& sink) {
    store::Outcome outcome;
    try {
      drift::AliasTable table{std::string(input.bytes())};
      for (std::string& warning : table.apply({.drift = intent.chain}, exists))
        outcome.warnings.push_back({"alias", std::move(warning)});
      if (!table.changed()) return outcome;
      sink.replace(input.bytes(), table.text());
      outcome.replacements = 1;
    } catch (const Failure& failure) {
      outcome.problems.push_back({failure.problem().kind, failure.what()});
    }
    return outcome;
  };
  Report& report = runs_.report();
  const plan::PlaceId place = places.add(std::string(profile::kProject), folder.text());
  for (const std::string& holder : files.state_holders) {
    const std::string name = join(holder, kAliasTableName);
    const store::Outcome outcome = planner
                                       .plan_file({.file = {place, name},
                                                   .group = group,
                                                   .role = plan::Role::bookkeeping,
                                                   .edit = edit})
                                       .outcome;
    if (outcome.replacements > 0 && report.dry_run) report.aliases_changed = true;
    for (const auto& [kind, message] : outcome.warnings)
      report.warnings.push_back({name, kind, message});
    for (const auto& [kind, message] : outcome.problems)
      report.problems.push_back({name, kind, message});
  }
}

void ProjectMemory::follow_in_workspace(const MoveIntent& intent, const Path& workspace) {
  commit::StateFolder& state = lock(workspace);
  const std::string before = read_file(runs_.fs(), state.memory_file()).value_or("");
  std::optional<drift::Memory> memory = drift::read_memory(before);
  // Files that wait for a retry need rules in a certain order, which its own heal works out.
  if (!memory || !memory->retries.empty()) return;
  memory->follow(drift::chain_of(drift::kDrift, intent.chain.front().rules));
  if (const std::optional<drift::Location> was = memory->location) {
    const match::Matcher rules = drift::matcher_for(intent.chain);
    drift::Location now{was->root, drift::destination(rules, was->workspace)};
    if (now.root) now.root = drift::destination(rules, *now.root);
    // Otherwise it remembers an even earlier place, from which it has yet to heal.
    if (selection::same_folder(runs_.fs(), now.workspace, workspace))
      drift::settle_at(now, *memory);
  }
  if (to_text(*memory) != before) state.save_memory(to_text(*memory));
}

void ProjectMemory::follow(const MoveIntent& intent) {
  if (intent.move.is_pending) unlock();
  for (const MoveIntent::Workspace& workspace : intent.workspaces) {
    const auto is_in_it = [&](const Report::Problem& problem) {
      return !problem.path.empty() && !Path::parse(problem.path) &&
             profile::is_at_or_below(problem.path, workspace.folder);
    };
    const Path folder = intent.move.to.joined(workspace.folder);
    if (std::ranges::none_of(runs_.report().problems, is_in_it))
      attempt(folder, [&] { follow_in_workspace(intent, folder); });
  }
  for (const MoveIntent::Project& project : intent.projects) {
    const Path folder = intent.move.to.joined(project.folder);
    attempt(folder, [&] {
      profile::write_own_record(runs_.fs(), folder, project.after);
      if (project.users_follows) profile::write_users_record(runs_.fs(), project.after);
    });
  }
}

void ProjectMemory::take_back(const MoveIntent& intent) {
  if (runs_.ledger().dry_run) return;
  os::FileSystem& fs = runs_.fs();
  for (const MoveIntent::Workspace& workspace : intent.workspaces) {
    const Path folder = intent.move.to.joined(workspace.folder);
    attempt(folder, [&] {
      if (!is_workspace(fs, folder)) return;
      commit::StateFolder& state = lock(folder);
      state.save_memory(memory_after_undo(workspace.memory_before,
                                          read_file(fs, state.memory_file()).value_or("")));
    });
  }
  for (const MoveIntent::Project& project : intent.projects) {
    const Path folder = intent.move.to.joined(project.folder);
    attempt(folder, [&] {
      if (!project.own_before || !selection::folder_exists(fs, folder)) return;
      profile::write_own_record(fs, folder, *project.own_before);
      // A copy never changed its original's record.
      if (project.users_before && project.users_before->id == project.after.id)
        profile::write_users_record(fs, *project.users_before);
    });
  }
}

MoveIntent::Project plan_records(os::FileSystem& fs, const profile::Move& move,
                                 const std::string& relative) {
  const Path root = move.to.joined(relative);
  const Path on_disk = move.is_pending ? move.from.joined(relative) : root;
  const std::optional<profile::ProjectRecord> own = profile::read_own_record(fs, on_disk);
  const auto users = own ? profile::read_users_record(fs, own->id) : std::nullopt;
  const bool is_new = !own || (users && profile::is_copy(fs, {users->root, on_disk}));
  return {relative, own, users, {is_new ? profile::new_project_id() : own->id, root}};
}

}  // namespace paths_align::run
