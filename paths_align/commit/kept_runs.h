#pragma once

#include <cstdint>
#include <optional>

#include "commit/context.h"
#include "commit/copies.h"

// The runs that a state folder keeps, so that they can be undone.
namespace paths_align::commit {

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
