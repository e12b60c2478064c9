#pragma once

#include <map>
#include <string>

#include "profile/codex/line_table.h"
#include "profile/engine/planning.h"

namespace paths_align::profile::codex {

using LineTables = std::map<std::string, const LineTable*>;  // by the rollout's id

// Plans the byte offsets that Codex's history database holds into these rollouts.
void plan_history(Planning& planning, const std::string& database, const LineTables& rollouts);

}  // namespace paths_align::profile::codex
