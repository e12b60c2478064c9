#pragma once

#include <functional>

#include "commit/journal.h"
#include "commit/state_folder.h"
#include "os/file_system.h"
#include "paths_align/report.h"

namespace paths_align::commit {

// What committing, recovering and undoing work with.
struct Context {
  os::FileSystem& fs;
  StateFolder& state;
  unsigned jobs;
  Report& report;  // hears of text that another program wrote to a replaced file
  // Sees each journal that is read, before anything is done by it. It may say where the places are
  // now, and throws std::invalid_argument, with the cause, if the journal is not to be trusted.
  std::function<void(Journal&)> vet = [](Journal&) {};
  // Whether an earlier run is about the same project as this journal. Each keeps its own few runs.
  std::function<bool(const Journal&, RunNumber)> is_same_project = [](const Journal&, RunNumber) {
    return true;
  };
};

}  // namespace paths_align::commit
