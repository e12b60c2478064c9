#pragma once

#include <optional>
#include <string>
#include <vector>

#include "run/call.h"
#include "run/ledger.h"
#include "run/project/move_intent.h"

namespace paths_align::run {

// One run that the user's state folder keeps. Its journal names things where they are now.
struct UserRun {
  commit::RunNumber number = 0;
  bool is_pending = false;
  commit::Journal journal;
  MoveIntent intent;
  std::optional<match::Path> here;  // where its project is, if that can be found
};

enum class DiskFault { warns, stops };

// The runs with profiles. They span folders and disks, so the user's state folder keeps them.
// Whoever needs a workspace's lock as well takes this one first.
class UserRuns : public Call {
 public:
  // Only reads. `folders` are those that the command is about, in which it looks for projects that
  // have been moved by hand.
  UserRuns(const Call& call, std::vector<match::Path> folders);
  UserRuns(const UserRuns&) = delete;

  const Ledger& ledger() const { return ledger_; }

  commit::StateFolder& folder() const { return ledger_.context.state; }
  const std::vector<match::Path>& folders() const { return folders_; }
  const profile::Applications& applications();

  // Takes the lock, unless this is a preview. Makes the folder only if `create` is set.
  void lock(bool create);
  // Whether any project's run, or the repair that follows an undo, is unfinished.
  bool is_interrupted() const;

  // Nothing once the run has been deleted. Throws Failure if its journal cannot be used.
  std::optional<UserRun> read(commit::RunNumber number) const;
  // The same, but with only a warning: one project's damaged journal must not stop the others.
  std::optional<UserRun> try_to_read(commit::RunNumber number,
                                     DiskFault disk_fault = DiskFault::warns) const;
  // Of the project that is in the folder, or that was there if none is. Oldest first.
  std::vector<commit::RunNumber> runs_at(const match::Path& folder) const;

  // The report names files relative to the folder that moved, and others in full.
  void name_files_from(const match::Path& root, const match::Path& on_disk) const;

 private:
  std::optional<match::Path> find_project(const MoveIntent& intent,
                                          const commit::Journal& journal) const;
  void follow_project(commit::Journal& journal) const;

  commit::StateFolder folder_;
  Ledger ledger_;
  std::vector<match::Path> folders_;

  std::optional<profile::Applications> applications_;
  bool is_locked_ = false;
};

// The command that takes back the newest run of the project in this folder.
std::string undo_command(const match::Path& folder);

}  // namespace paths_align::run
