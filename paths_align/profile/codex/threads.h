#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "profile/codex/line_table.h"
#include "profile/codex/rollout.h"
#include "profile/engine/planning.h"

// Codex addresses the lines of its logs by byte offset, from its database and from other logs. A
// path of another length shifts them, which no data in a profile can express.
namespace paths_align::profile::codex {

// Plans the rollouts of the project, those of their forks in any project, and every offset into
// them. Returns the threads concerned.
std::set<std::string> plan_threads(Planning& planning);
// The threads that have run on either side of the move, without planning anything.
std::set<std::string> threads_around(os::FileSystem& fs, const Installation& installation,
                                     const Move& move);
// A problem for each of these threads that Codex has open.
std::vector<Report::Problem> open_threads(os::FileSystem& fs, const Installation& installation,
                                          const std::set<std::string>& threads);

struct Rollout {
  std::string path;
  std::optional<Header> header;  // read only if the move may concern it
  std::optional<store::Fault> fault;
  bool names_old_place = false;  // in its header, or in the index of threads
  bool names_new_place = false;
  bool is_indexed = false;
};

// Reads the first line of every rollout, and Codex's index of threads.
std::vector<Rollout> survey_rollouts(os::FileSystem& fs, const Installation& installation,
                                     const match::Matcher& rules, const match::Path& destination,
                                     const Workers& workers);

using LineTables = std::map<std::string, const LineTable*>;  // by the rollout's id

// Plans the byte offsets that Codex's history database holds into these rollouts.
void plan_history(Planning& planning, const std::string& database, const LineTables& rollouts);

}  // namespace paths_align::profile::codex
