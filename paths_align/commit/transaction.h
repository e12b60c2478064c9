#pragma once

#include <functional>
#include <future>
#include <string>
#include <vector>

#include "commit/copies.h"
#include "commit/staging.h"
#include "commit/state_folder.h"
#include "plan/planner.h"
#include "support/parallel.h"

// Applies a plan so that a crash at any point can be finished by the next run:
//
//   stage, barrier, publish the journal, barrier, apply, barrier, mark it done, barrier
//
// The journal holds hashes, not progress, so recovery learns each file's side from its content and
// needs no inode or time: a workspace may be moved or copied in between. Names have no content to
// tell by, so they change afterwards, in steps, and the journal is published again between steps.
// A flush for each file was rejected as several times slower, and so was copying the originals.
namespace paths_align::commit {

// What went wrong with an operation.
struct Setback {
  std::string path;  // absolute
  plan::FileRef file;
  plan::Group group = 0;
  std::uint32_t rules = 0;
  store::Fault fault;
};

class Transaction {
 public:
  // Touches nothing until something is staged, so a preview may use one too.
  explicit Transaction(const Context& context);
  // Takes over an interrupted run, to add to it. Call keep_only_applied() next.
  Transaction(const Context& context, RunNumber run, Journal journal);
  // Abandons a run whose journal was never published.
  ~Transaction();

  // Gives up the operations that have not happened, so that nothing staged has to be trusted. That
  // fails their groups. Returns the operations whose files have to be planned again. Throws
  // Failure, and leaves the run pending, if a group's disk is missing.
  std::vector<plan::Operation> keep_only_applied();
  // Writes that down, and deletes what was staged among the user's files. The run stays pending.
  void settle();

  // Until commit(), the caller fills in its places, intent and memories.
  Journal& journal() { return journal_; }
  plan::Planner::Setting planning(bool dry_run, Workers workers);
  bool is_published() const { return is_published_; }

  // Publishes the operations, applies them and finishes the run. After a setback in a group other
  // than 0, nothing more of that group is applied, and the rest of it is taken back at the end.
  // Before that, `on_applied` hears of the setbacks, for which it may change the journal's memory.
  // Returns what went wrong in taking groups back; the run then stays pending.
  std::vector<Setback> commit(std::vector<plan::Operation> operations,
                              const std::function<void(std::vector<Setback>)>& on_applied);

  // For `on_applied`: whether the operation is in place, and will stay so.
  bool stands(const plan::Operation& operation) const;
  // For `on_applied`: about how many bytes the state keeps for this run.
  std::uint64_t kept_size() const;

 private:
  void publish(std::vector<plan::Operation> operations);
  void apply();
  std::vector<Setback> finish();
  bool has_failed(plan::Group group) const;
  void fail(plan::Group group);
  void note_setback(const plan::Operation& operation, store::Fault fault);
  void apply_step(std::uint32_t step);
  void add_changed_folders(Barrier& barrier, std::uint32_t step) const;
  void stage_journal(Barrier& barrier);
  void drop_unapplied(std::uint32_t step);
  void checkpoint(std::uint32_t step);
  void release_older_copies();
  void mark_done();

  Context context_;
  RunNumber run_;
  Journal journal_;
  RunFolders folders_;
  Staging staging_;
  Salvage salvage_;
  Copies copies_;
  std::vector<Setback> setbacks_;
  std::uint32_t open_step_ = 0;  // the last one begun
  bool is_published_ = false;
  bool is_journal_outdated_ = false;
  std::future<Salvage> older_copies_;
};

}  // namespace paths_align::commit
