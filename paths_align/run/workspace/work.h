#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "drift/memory.h"
#include "plan/planner.h"
#include "run/workspace/aliases.h"
#include "run/workspace/session.h"
#include "store/outcome.h"

namespace paths_align::run {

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
  drift::Memory memory;  // as it is to be; the run adds the files that it has to leave
  // If set, a fault that it shows to have been reported before is only a warning.
  const drift::Memory* reported = nullptr;
  std::shared_ptr<const drift::Chain> last_left_chain;  // for the next file to share

  static Work starting_from(const Session& session, std::string memory_text, drift::Memory memory);

  std::uint32_t add_chain(drift::Chain chain);
  // Returns null if there is nothing to remember.
  drift::Retry* remember_left(const std::string& key, const drift::Chain& chain);

  // The run calls these, one call at a time. Each reports, and remembers what must be retried.
  void note_planned(const Session& session, const Job& job, Planned& planned);
  // For a file that was planned but could not be replaced. `problem.path` is its key.
  void leave(const Session& session, std::uint32_t chain, Report::Problem problem,
             std::optional<Hash> faulty_content = {});
};

// Changes whenever the file is saved. Nothing if it is no file.
std::optional<Hash> stamp_of(const Session& session, const std::string& key);

// The memory that undoing a run leaves: `before` is what the run found, and `now` is today's.
std::string memory_after_undo(const std::string& before, const std::string& now);

}  // namespace paths_align::run
