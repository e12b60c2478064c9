#pragma once

#include <optional>
#include <string>

#include "run/ledger.h"
#include "run/move_intent.h"

namespace paths_align::run {

inline constexpr const char* kUndoAll = "paths_migrate --undo --all";

// The runs with profiles. They span folders and disks, so the user's state folder keeps them.
// Whoever needs a workspace's lock as well takes this one first.
class UserRuns {
 public:
  // Only reads.
  UserRuns(os::FileSystem& fs, const Options& options, Report& report);
  UserRuns(const UserRuns&) = delete;

  const Ledger& ledger() const { return ledger_; }
  os::FileSystem& fs() const { return ledger_.context.fs; }
  const Options& options() const { return ledger_.options; }
  Report& report() const { return ledger_.report(); }
  commit::StateFolder& folder() { return folder_; }

  // Takes the lock, unless this is a preview. Makes the folder only if `create` is set.
  void lock(bool create);
  bool is_interrupted() const;
  // Locks, and finishes what was cut short. Returns whether that was an undo. What could not be
  // finished is no problem if it belongs to `repeated`, a move that the caller is about to plan.
  bool finish_interrupted(const profile::Move* repeated = nullptr);
  // Of the newest run that can be undone.
  std::optional<MoveIntent> last_intent();
  void undo_last();

  // The report names files relative to the folder that moved, and others in full.
  void name_files_from(const profile::Move& move);
  std::string name_of(const std::string& path) const;
  // Says what the run did for applications and for the folder itself.
  void report_moves(const MoveIntent& intent) const;

 private:
  void finish_run(commit::RunNumber run, const profile::Move* repeated, bool& was_undo);
  void repair_applications_after_undo(std::size_t first_problem);

  commit::StateFolder folder_;
  Ledger ledger_;
  std::optional<profile::Move> move_;
  bool is_locked_ = false;
};

}  // namespace paths_align::run
