#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "commit/copies.h"
#include "commit/state_folder.h"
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
};

struct UndoOptions {
  // The memory to leave, once the undo has been planned.
  std::function<std::string(const Undone&)> memory;
  bool dry_run = false;
  bool collect_changes = false;
  std::function<void()> check_cancelled = [] {};
  bool only_failed_groups = false;
};

// The run is kept if a file was left for a reason that may pass, so that a second undo can have it.
// If the run is itself an undo, which was cut short, this finishes it.
Undone undo(const Context& context, RunNumber run, const Journal& journal,
            const UndoOptions& options);

// Leaves the run pending. A group that could not be wholly taken back stays among the failed.
std::vector<Setback> take_back_failed_groups(const Context& context, RunNumber run,
                                             const Journal& journal);

// The rest is for Transaction.

bool may_pass(const store::Fault& fault);
// Removes from the undone run's journal what `undoing` has taken back.
void settle_undone_run(const Context& context, const Journal& undoing);

// The runs that a state folder keeps, so that they can be undone.

// Nothing once the run has been deleted.
std::optional<Phase> phase_of(const Context& context, RunNumber run);
// Throws Failure if the journal is damaged, is newer, or does not pass `Context::vet`.
Journal read_run(const Context& context, RunNumber run, Phase phase);
// In bytes, with its journal.
std::uint64_t size_of_run(const Context& context, RunNumber run);

// Deletes the displaced files that a run has kept. Undo does not need them.
void release_copies(const Context& context, RunNumber run, Phase phase, Salvage& salvage);

// Deletes a run, finished or not.
void delete_run(const Context& context, RunNumber run);

}  // namespace paths_align::commit
