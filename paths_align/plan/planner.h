#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "match/matcher.h"
#include "plan/moves.h"
#include "plan/operation.h"
#include "store/input.h"
#include "store/policy.h"
#include "store/store.h"
#include "support/parallel.h"

namespace paths_align::selection {
class Survey;
}  // namespace paths_align::selection

namespace paths_align::plan {

// Added to the modification time, in nanoseconds, of a file whose size stays the same. Backup tools
// go by size and time, and FAT counts time in steps of two seconds.
inline constexpr std::int64_t kSameSizeAdvance = 2'000'000'000;

using PolicyId = std::uint32_t;

// Gives the sink a file's changes, as a store does. They count if the outcome has replacements.
// For a database, it closes the input and calls Sink::record_edits().
using Edit = std::function<store::Outcome(store::Input&, store::Sink&)>;

// One file to plan. It is named as it is on disk now, before any move of the same run.
struct Task {
  FileRef file;
  bool is_link = false;
  const match::Matcher* matcher = nullptr;  // if null, the file is only opened
  PolicyId policy = 0;                      // from Planner::add_policy()
  Group group = 0;
  Role role = Role::ordinary;
  std::uint32_t rules = 0;
  // Keep the modification time even if the size stays, for an application that sorts by it.
  bool keeps_time = false;
  const store::Fault* known_fault = nullptr;  // a problem, unless the store finds one itself
  Edit edit;                                  // if set, it stands in for the store
  std::optional<std::int64_t> modified;       // the time to give it, in place of its own
  bool is_undoable = true;
  bool advances_time = false;   // by kSameSizeAdvance, even if the size changes
  bool keeps_operation = true;  // a preview that renames nothing needs only the outcome
  // For a file that no profile knows. It may then be kept, and a leftover gets its maker's remedy.
  selection::Survey* survey = nullptr;
  std::string_view place_after;  // where the run moves the file's place, if it does
  // With a survey: damage to this file stops nothing. This policy may then read it as plain text.
  std::optional<PolicyId> as_text;
  bool skips_media = false;
};

struct Planned {
  // A file that cannot be read or replaced has that as its problem, and no replacements.
  store::Outcome outcome;
  bool is_absent = false;              // it was listed, but gone when its turn came
  std::optional<Hash> faulty_content;  // if its content is at fault: the content that stays
};

// Turns files into operations. It changes nothing of the user's, and a preview makes the same
// operations with the same checks. Call it from one thread; it starts its own.
class Planner {
 public:
  struct Setting {
    os::FileSystem& fs;
    Places& places;  // more may be added between calls
    // It need not exist yet. Without one, a preview does not ask whether a file could be replaced.
    std::string state_folder;
    Staging* staging = nullptr;  // null in a preview
    Workers workers;
  };

  explicit Planner(Setting setting);
  ~Planner();

  os::FileSystem& fs() const { return setting_.fs; }
  Places& places() const { return setting_.places; }
  const Workers& workers() const { return setting_.workers; }
  bool is_preview() const { return setting_.staging == nullptr; }
  PolicyId add_policy(store::Policy policy);
  const store::Policy& policy(PolicyId id) const { return policies_.at(id); }

  // Plans each file with the store of its kind. `task_at` is called from several threads at once,
  // and `on_planned` one call at a time. A run may plan a file only once, and a database
  // repeatedly.
  void plan_files(std::size_t count, const std::function<Task(std::size_t)>& task_at,
                  const std::function<void(std::size_t, Planned&)>& on_planned,
                  bool is_shown = false);
  Planned plan_file(const Task& task);
  // A file that is not there yet, in a folder that is.
  Planned create_file(const Task& task, std::string_view content);
  Planned remove_file(const Task& task, Content expected);
  // For an operation that needs nothing staged.
  void add(Operation operation);

  // Renames a file or folder once all content is in place, making the folders above `to`. Nothing
  // is overwritten: folders merge, and a file whose name is taken becomes `stem-2.extension`.
  // A move waits for another that frees its destination. Both must be on one disk.
  void move(Group group, FileRef from, FileRef to) {
    moves_.ask({Moves::Wish::merge, group, std::move(from), std::move(to)});
  }

  Moves& moves() { return moves_; }
  // Turns the moves asked for so far into operations. Returns what a user should know of them.
  Moves::Result plan_moves() { return moves_.plan(operations_); }

  // Forgets the group's operations and moves, as if they had never been planned. Moves that
  // plan_moves() has planned since must not depend on them.
  void drop_group(Group group);
  const std::vector<Operation>& operations() const { return operations_; }
  std::vector<Operation> take_operations();

 private:
  class Worker;

  Worker& worker(unsigned number);

  Setting setting_;
  std::deque<store::Policy> policies_;
  std::vector<std::unique_ptr<Worker>> workers_;
  Moves moves_;
  std::mutex mutex_;
  std::vector<Operation> operations_;
};

}  // namespace paths_align::plan
