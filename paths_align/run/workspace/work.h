#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "drift/memory.h"
#include "plan/planner.h"
#include "run/run.h"
#include "run/workspace/aliases.h"
#include "run/workspace/recovery.h"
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

// A workspace as the source of a run: its selected files, its alias table and its memory.
class Work {
 public:
  Work(const Session& owner, const State& state);

  std::uint32_t add_chain(drift::Chain chain);
  // Returns null if there is nothing to remember.
  drift::Retry* remember_left(const std::string& key, const drift::Chain& chain);

  // In a run that the user's state folder keeps.
  void join(Run& run);
  // In a run of the workspace alone, which its own state folder keeps. Returns whether
  // there is anything to undo.
  bool perform_alone();
  void perform_alone(Run& run);

  const Session& session;
  drift::Intent intent;
  std::vector<Job> jobs;
  TableFile table;
  std::vector<selection::Obstacle> hidden;
  std::string memory_before;
  drift::Memory memory;  // as it is to be; the run adds the files that it has to leave
  // If set, a fault that it shows to have been reported before is only a warning.
  const drift::Memory* reported = nullptr;

 private:
  void plan(Run& run);
  void plan_table(plan::Planner& planner);
  void plan_jobs(Run& run);
  plan::FileRef file_of(const std::string& key) const;
  // Each reports, and remembers what must be retried.
  void note_planned(const Job& job, plan::Planned& planned);
  void leave(const std::string& key, std::uint32_t chain, const store::Fault& fault,
             std::optional<Hash> faulty_content = {});

  commit::StateFolder& folder_;
  plan::PlaceId workspace_ = 0;
  plan::PlaceId root_ = 0;
  std::shared_ptr<const drift::Chain> last_left_chain_;  // for the next file to share
};

// Changes whenever the file is saved. Nothing if it is no file.
std::optional<Hash> stamp_of(const Session& session, const std::string& key);

// The memory that undoing a run leaves: `before` is what the run found, and `now` is today's.
std::string memory_after_undo(const std::string& before, const std::string& now);

}  // namespace paths_align::run
