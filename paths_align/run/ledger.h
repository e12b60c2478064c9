#pragma once

#include <functional>
#include <string>
#include <vector>

#include "commit/transaction.h"
#include "commit/undo.h"
#include "paths_align/paths_align.h"

namespace paths_align::run {

// The runs that one state folder keeps, a workspace's or the user's, and how they are reported.
// Each journal's intent is a drift::Intent.
struct Ledger {
  commit::Context context;
  const Options& options;
  bool dry_run = false;
  std::function<std::string(const plan::Places&, const plan::FileRef&)> name_in_report;
  std::string prune_command;

  Report& report() const { return context.report; }

  // Counts a planned file's near misses and takes its changes. A preview also lists the file.
  void report_planned(const std::string& name, store::Outcome& outcome) const;
  // After Transaction::apply(): lists the files that changed, and notes if the run keeps much.
  void report_applied(commit::Transaction& transaction) const;
  void report_setbacks(const plan::Places& places, std::vector<commit::Setback> setbacks) const;

  // Finishes a pending run from what it has staged. A file that has changed since is a problem.
  // Pending runs are finished newest first, since one may be taking back the one before it.
  void roll_forward(commit::RunNumber run, commit::Journal journal) const;
  // Of `undo_options`, this sets `dry_run` and `collect_changes`.
  commit::Undone undo(commit::RunNumber run, const commit::Journal& journal,
                      commit::UndoOptions undo_options) const;
  void list_history() const;
  void prune() const;
};

}  // namespace paths_align::run
