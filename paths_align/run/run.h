#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "commit/transaction.h"
#include "profile/job.h"
#include "run/ledger.h"

namespace paths_align::run {

// The one way from a move to changed files. Each source of stale paths adds to its plan, and
// finish() then commits and reports.
class Run {
 public:
  // A run that was cut short, and goes on under the same number.
  struct Interrupted {
    commit::RunNumber number;
    commit::Journal journal;
  };
  using Describe = std::function<void(commit::Journal&)>;
  using Listener = std::function<bool(const commit::Setback&)>;

  explicit Run(const Ledger& ledger, std::optional<Interrupted> interrupted = {});

  commit::Transaction& transaction() { return transaction_; }
  plan::Places& places() { return transaction_.journal().places; }
  plan::Planner& planner() { return *planner_; }

  // From now on all operations are one group, and any problem refuses the whole run.
  void make_all_or_nothing() { whole_run_ = new_group(); }
  // For an operation that may stand alone, and for some that must stand or fall together.
  plan::Group group() const { return whole_run_; }
  plan::Group new_group() { return whole_run_ != 0 ? whole_run_ : ++last_group_; }
  // Ends the run before it has changed anything.
  void refuse(Report::Problem problem);

  // Reports what a profile has planned.
  void add(profile::Repair repair);
  // All that a store has to say of a file, but for its problems and its leftover.
  void add(const std::string& path, store::Outcome& outcome);
  void add_note(std::string note) { notes_.insert(std::move(note)); }

  // Hears of every operation that fails, so that a source can remember its own for a later run.
  // It returns true if it has reported the failure itself.
  void on_setback(Listener listener) { listeners_.push_back(std::move(listener)); }
  // For when the files are in place. A crash before it ends leaves the run to be planned again.
  void afterwards(std::function<void()> step) { last_steps_.push_back(std::move(step)); }

  // `describe` gives the journal its intent and its memories, again after any setback. Returns
  // false if the run was refused or taken back.
  bool finish(const Describe& describe);
  // Whether there is anything to undo.
  bool has_changed_something() const { return has_changed_something_; }

 private:
  void commit(std::vector<plan::Operation> operations, const Describe& describe);
  void report_applied();

  const Ledger& ledger_;
  Report& report_;
  Report before_;
  commit::Transaction transaction_;
  std::optional<plan::Planner> planner_;
  std::vector<Listener> listeners_;
  std::vector<std::function<void()>> last_steps_;
  plan::Group last_group_ = 0;
  plan::Group whole_run_ = 0;
  bool is_refused_ = false;
  bool has_changed_something_ = false;
  std::set<std::string> notes_;
  std::set<std::string> tracked_;
};

}  // namespace paths_align::run
