#pragma once

#include <functional>
#include <future>
#include <string>
#include <vector>

#include "commit/context.h"
#include "commit/copies.h"
#include "commit/staging.h"
#include "plan/planner.h"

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
  // Takes over an interrupted run. Call one of the two functions below next.
  Transaction(const Context& context, RunNumber run, Journal journal);
  // Abandons a run whose journal was never published.
  ~Transaction();

  // Keeps the operations that have not happened yet, with their staged content. Throws Failure, and
  // leaves the run pending, if a disk is missing.
  void resume();
  // Gives them up instead, and returns those whose files have to be planned again.
  std::vector<plan::Operation> keep_only_applied();

  // Until publish(), the caller fills in its places, intent and memories.
  Journal& journal() { return journal_; }
  plan::Planner::Setting planning(bool dry_run, std::function<void()> check_cancelled);
  bool is_published() const { return is_published_; }

  // From here on the run will be finished, by this process or the next.
  void publish(std::vector<plan::Operation> operations);
  // After a setback in a group other than 0, nothing more of that group is applied.
  std::vector<Setback> apply();
  // After apply(): whether the operation is in place, and will stay so.
  bool stands(const plan::Operation& operation) const;
  // After apply(): about how many bytes the state keeps for this run.
  std::uint64_t kept_size() const;
  // Takes back the groups that had a setback, and returns what went wrong in doing so. `memory`
  // may differ from the journal's only after a setback.
  std::vector<Setback> finish(const std::string& memory);

 private:
  bool has_failed(plan::Group group) const;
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
  std::vector<bool> is_overtaken_;  // by operation, after resume()
  std::uint32_t open_step_ = 0;     // the last one begun
  bool is_published_ = false;
  bool is_journal_outdated_ = false;
  std::future<Salvage> older_copies_;
};

}  // namespace paths_align::commit
