#pragma once

#include "commit/staging.h"

// How recovery learns from the disk how far a run had come.
namespace paths_align::commit {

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
