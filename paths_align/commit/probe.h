#pragma once

#include "commit/staging.h"

// How recovery learns from the disk how far a run had come.
namespace paths_align::commit {

enum class Progress {
  waiting,  // its file is as planned, and its new content is whole
  applied,
  applied_and_grown,  // or a database, which may have new rows
  overtaken,          // its file, or its new content, is no longer as planned
};

// Throws Failure if the operation lies on a disk that is not there now. It may come back, so that
// is no reason to pass the operation over.
void require_disk(os::FileSystem& fs, const RunFolders& folders, const plan::Operation& operation);

// For an operation of the first step that is not known to be finished. Makes one that is waiting
// ready to be applied.
Progress probe(os::FileSystem& fs, const RunFolders& folders, plan::Operation& operation);

}  // namespace paths_align::commit
