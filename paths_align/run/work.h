#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "drift/memory.h"
#include "plan/planner.h"
#include "run/aliases.h"
#include "run/session.h"
#include "store/outcome.h"

namespace paths_align::run {

inline constexpr const char* kSignedReasoningNote =
    "Files that this run rewrites hold signed reasoning. A signature can cover the messages before "
    "it, so the model's provider may refuse to resume those dialogues. To keep messages as they "
    "are, name their key with --skip-key.";

struct Job {
  std::string key;
  std::uint32_t chain = 0;  // an index into Intent::chains
  bool is_link = false;
  // Why its `path` could not be read: a problem even if it holds nothing to rewrite.
  const store::Fault* known_fault = nullptr;
};

using plan::Planned;

struct Work {
  drift::Intent intent;
  std::vector<Job> jobs;
  TableFile table;
  std::vector<selection::Obstacle> hidden;
  std::string memory_before;
  drift::Memory memory;  // as it is to be; the pipeline adds the files that it has to leave
  // If set, a fault that it shows to have been reported before is only a warning.
  const drift::Memory* reported = nullptr;
  std::set<std::string> notes;  // from the stores, until all files are planned
  std::shared_ptr<const drift::Chain> last_left_chain;  // for the next file to share

  static Work starting_from(const Session& session, std::string memory_text, drift::Memory memory);

  std::uint32_t add_chain(drift::Chain chain);
  // Returns null if there is nothing to remember.
  drift::Retry* remember_left(const std::string& key, const drift::Chain& chain);

  // The pipeline calls these, one call at a time. Each reports, and remembers what must be retried.
  void note_planned(const Session& session, const Job& job, Planned& planned);
  void note_all_planned(const Session& session);
  // For a file that was planned but could not be replaced. `problem.path` is its key.
  void leave(const Session& session, std::uint32_t chain, Report::Problem problem,
             std::optional<Hash> faulty_content = {});
};

// Changes whenever the file is saved. Nothing if it is no file.
std::optional<Hash> stamp_of(const Session& session, const std::string& key);

// The memory that undoing a run leaves: `before` is what the run found, and `now` is today's.
std::string memory_after_undo(const std::string& before, const std::string& now);

// Adds the rules that the report does not have yet.
void report_rules(Report& report, const std::vector<drift::Chain>& chains);

}  // namespace paths_align::run
