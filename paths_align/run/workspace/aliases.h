#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "drift/alias_table.h"
#include "drift/memory.h"
#include "run/workspace/session.h"

namespace paths_align::run {

// The alias table as a run read it, and then edited it in memory.
struct TableFile {
  std::optional<drift::AliasTable> table;  // absent if it cannot be used
  std::unique_ptr<os::File> file;          // null if there is none yet
  Hash old_hash = 0;
};

// Reports why the table cannot be used, or what the edit did away with.
TableFile edit_table(const Session& session, const drift::TableEdit& edit);

enum class AliasState { active, skipped, paused };

void warn_of_pause(const Session& session, const drift::Alias& alias);

// Looks whether each OLD exists, notes that in the memory, and warns of each alias that it pauses.
std::vector<AliasState> judge_aliases(const Session& session,
                                      const std::vector<drift::Alias>& aliases,
                                      drift::Memory& memory);

// The aliases to apply. One that is not active is left out, but earlier ones still lead through it.
drift::Chain alias_steps(const Session& session, const std::vector<drift::Alias>& aliases,
                         const std::vector<AliasState>& states);

}  // namespace paths_align::run
