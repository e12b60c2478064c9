#include "run/project/project_records.h"

#include <algorithm>
#include <set>

#include "profile/home/home.h"
#include "profile/project/identity.h"
#include "profile/project/project.h"
#include "select/location.h"

namespace paths_align::run {

using match::Path;

namespace {

std::vector<profile::Missed> missed_by(const Moving& moving, const MoveIntent::Project& project) {
  const MoveIntent& intent = moving.intent;
  const Path& root = project.after.root;
  const bool is_recorded = project.users_before && project.users_before->id == project.after.id;
  std::vector<profile::Missed> missed;
  const auto add = [&](const std::string& what, const Path& old_root) {
    const auto is_same = [&](const profile::Missed& one) {
      return one.what == what && one.old_root.same_as(old_root);
    };
    if (!selection::same_folder(moving.runs.fs, old_root, root) &&
        std::ranges::none_of(missed, is_same)) {
      missed.push_back({what, old_root});
    }
  };
  const auto add_unless_tried = [&](const std::string& what, const Path& old_root) {
    const bool was_tried = what.starts_with('/') || what == profile::kProject
                               ? intent.applies(profile::kProject) &&
                                     moving.relocation.followed(old_root).same_as(root)
                               : intent.applies(what) && moving.is_proven(old_root);
    if (!was_tried) add(what, old_root);
  };

  if (project.own_before)
    add_unless_tried(std::string(profile::kProject), project.own_before->root);
  if (is_recorded) {
    for (const profile::Missed& one : project.users_before->missed)
      add_unless_tried(one.what, one.old_root);
    add_unless_tried(std::string(profile::kHome), project.users_before->root);
    for (const auto& one : moving.runs.applications().all) {
      if (!one->homes().empty()) add_unless_tried(one->name(), project.users_before->root);
    }
  }
  for (const std::string& what : moving.missed) {
    if (!what.starts_with('/')) {
      add(what, intent.proven_move->from.joined(project.folder));
    } else if (is_at_or_below(what.substr(1), project.folder)) {
      const std::string below = what.substr(project.folder.empty() ? 0 : project.folder.size() + 1);
      add(below.size() > 1 ? below : std::string(profile::kProject),
          intent.move.from.joined(project.folder));
    }
  }
  return missed;
}

// A project that has no record gets one if it misses something, or if the run found its move.
void write_records(const Moving& moving, const MoveIntent::Project& project) {
  os::FileSystem& fs = moving.runs.fs;
  profile::ProjectRecord record = project.after;
  record.missed = missed_by(moving, project);
  const bool is_wanted =
      project.own_before || moving.intent.source == drift::kDrift || !record.missed.empty();
  if (!is_wanted || !selection::folder_exists(fs, record.root)) return;
  // The user's is written last, since a crash between the two must not lose the proof of a move.
  moving.runs.warn_of_error(record.root, [&] {
    profile::write_own_record(fs, record.root, record);
    profile::write_users_record(fs, record);
  });
}

}  // namespace

void plan_project_records(Moving& moving) {
  MoveIntent& intent = moving.intent;
  std::set<std::string> folders(moving.files.state_holders.begin(),
                                moving.files.state_holders.end());
  folders.insert("");
  for (const std::string& folder : folders) {
    const MoveIntent::Project project = plan_records(moving.runs.fs, intent.move, folder);
    if (!folder.empty() && !project.own_before) continue;
    moving.run.afterwards([&moving, project] { write_records(moving, project); });
    if (!has_item(intent.projects, folder, &MoveIntent::Project::folder))
      intent.projects.push_back(project);
  }
}

MoveIntent::Project plan_records(os::FileSystem& fs, const profile::Move& move,
                                 const std::string& relative) {
  const Path root = move.to.joined(relative);
  const Path on_disk = move.is_pending ? move.from.joined(relative) : root;
  const std::optional<profile::ProjectRecord> own = profile::read_own_record(fs, on_disk);
  const auto users = own ? profile::read_users_record(fs, own->id) : std::nullopt;
  const bool is_copy =
      users && profile::occupant_of_old_place(fs, {users->root, on_disk, false, move.is_forced}) ==
                   profile::Occupant::original;
  return {relative, own, users, {!own || is_copy ? profile::new_project_id() : own->id, root}};
}

void take_back_records(UserRuns& runs, const MoveIntent& intent, const Path& here) {
  os::FileSystem& fs = runs.fs;
  for (const MoveIntent::Project& project : intent.projects) {
    const Path folder = here.joined(project.folder);
    runs.warn_of_error(folder, [&] {
      if (!profile::read_own_record(fs, folder)) return;
      if (project.own_before) profile::write_own_record(fs, folder, *project.own_before);
      // A copy never changed its original's record. What the run had left is no longer wanted.
      if (project.users_before && project.users_before->id == project.after.id) {
        profile::write_users_record(fs, *project.users_before);
      } else if (profile::read_users_record(fs, project.after.id)) {
        profile::write_users_record(fs, project.after);
      }
    });
  }
}

}  // namespace paths_align::run
