#pragma once

#include <atomic>
#include <optional>
#include <string>

#include "commit/staging.h"
#include "store/outcome.h"

namespace paths_align::commit {

// Where there is no exchange, the displaced file gets the name of its slot and this.
inline constexpr const char* kDisplacedEnding = ".old";

// Makes the changes to what is the user's, one operation at a time. Newer work wins. Threads may
// share it.
class Applier {
 public:
  // `undone_folder` is that of the run which this one takes back, if any.
  Applier(os::FileSystem& fs, RunFolders folders, std::string undone_folder, unsigned jobs);

  // Sets `is_applied`, and returns what went wrong. A database may be applied with a fault, for the
  // values that were left. Throws Failure if the disk is full.
  std::optional<store::Fault> apply(plan::Operation& operation);

 private:
  bool change_file(const plan::Operation& operation, const std::string& target);
  bool exchange(const plan::Operation& operation, const std::string& target, os::File* checked);
  bool change_name(const plan::Operation& operation, const std::string& target);
  std::optional<store::Fault> edit_values(plan::Operation& operation, const std::string& target);

  os::FileSystem& fs_;
  RunFolders folders_;
  std::string undone_folder_;
  unsigned jobs_;
  std::atomic<Barrier::Disk> disk_without_exchange_{~Barrier::Disk{}};
};

// How recovery learns from the disk how far a run had come.

enum class Progress {
  not_applied,
  applied,
  applied_and_grown,  // or a database, which may have new rows
};

// Throws Failure if the operation lies on a disk that is not there now. It may come back, so that
// is no reason to pass the operation over.
void require_disk(os::FileSystem& fs, const RunFolders& folders, const plan::Operation& operation);

// For an operation of the first step that is not known to be finished.
Progress probe(os::FileSystem& fs, const RunFolders& folders, plan::Operation& operation);

}  // namespace paths_align::commit
