#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "plan/planner.h"
#include "run/ledger.h"

// The one way from a move to changed files: sources, one plan, one commit, one report.
namespace paths_align::run {

class Run;

// Something that holds stale paths: a workspace, a project, an application.
class Source {
 public:
  virtual ~Source() = default;

  // Adds its operations to the plan, and what it has to say to the report.
  virtual void plan(Run& run) = 0;
  // Hears of every operation that failed, so that it can remember its own for a later run. Returns
  // true if it has reported the failure itself.
  virtual bool leave(const commit::Setback& /*setback*/) { return false; }
  // Once the files are in place. A crash before this ends leaves the run to be planned again.
  virtual void follow() {}
};

class Run {
 public:
  // A run that was cut short, and goes on under the same number.
  struct Interrupted {
    commit::RunNumber number;
    commit::Journal journal;
  };

  explicit Run(const Ledger& ledger, std::optional<Interrupted> interrupted = {});

  const Ledger& ledger() const { return ledger_; }
  Report& report() const { return ledger_.report(); }
  commit::Transaction& transaction() { return transaction_; }
  plan::Places& places() { return transaction_.journal().places; }
  plan::Planner& planner() { return *planner_; }

  // From now on all operations are one group, and any problem refuses the whole run.
  void make_all_or_nothing();
  bool is_all_or_nothing() const { return whole_run_ != 0; }
  // For an operation that may stand alone, and for some that must stand or fall together.
  plan::Group group() const { return whole_run_; }
  plan::Group new_group() { return is_all_or_nothing() ? whole_run_ : ++last_group_; }
  // Ends the run before it has changed anything.
  void refuse(Report::Problem problem);

  // All that a store has to say of a file, but for its problems and its leftover.
  void report_planned(const std::string& name, store::Outcome& outcome);
  void add_note(std::string note) { notes_.insert(std::move(note)); }

  // `describe` gives the journal its intent and its memories, again after any setback. Returns
  // false if the run was refused or taken back.
  bool perform(const std::vector<Source*>& sources,
               const std::function<void(commit::Journal&)>& describe);
  // Whether there is anything to undo.
  bool has_changed_something() const { return has_changed_something_; }

 private:
  void commit(const std::vector<Source*>& sources, std::vector<plan::Operation> operations,
              const std::function<void(commit::Journal&)>& describe);
  void report_applied();

  const Ledger& ledger_;
  commit::Transaction transaction_;
  std::optional<plan::Planner> planner_;
  plan::Group last_group_ = 0;
  plan::Group whole_run_ = 0;
  bool is_refused_ = false;
  bool has_changed_something_ = false;
  std::set<std::string> notes_;
};

}  // namespace paths_align::run
