#pragma once

#include <functional>
#include <string>
#include <vector>

#include "commit/transaction.h"

// An undo is a run like any other, which deletes the run that it has taken back, and then itself.
namespace paths_align::commit {

struct Undone {
  struct File {
    plan::FileRef file;
    plan::Role role;
    store::Outcome outcome;  // the paths that went back, and what kept others from it
  };

  plan::Places places;
  std::vector<File> files;  // one file may be listed more than once
  std::size_t names = 0;    // files and folders that got their old name back
};

struct UndoOptions {
  std::string memory;  // to leave
  bool dry_run = false;
  bool collect_changes = false;
  std::function<void()> check_cancelled = [] {};
  // Operations for which this is false stay as they are.
  std::function<bool(const plan::Operation&)> is_chosen = [](const plan::Operation&) {
    return true;
  };
  // May add to the plan, as one more part of the same run.
  std::function<void(plan::Planner&, plan::Places&)> plan_more = [](plan::Planner&, plan::Places&) {
  };
};

// The run is kept if a file was left for a reason that may pass, so that a second undo can have it.
Undone undo(const Context& context, RunNumber run, const Journal& journal,
            const UndoOptions& options);

// The rest is for Transaction.

bool may_pass(const store::Fault& fault);
std::vector<Setback> take_back_failed_groups(const Context& context, RunNumber run,
                                             const Journal& journal);
// Removes from the undone run's journal what `undoing` has taken back.
void settle_undone_run(const Context& context, const Journal& undoing);

}  // namespace paths_align::commit
