#pragma once

#include <functional>
#include <string>
#include <vector>

#include "commit/journal.h"
#include "commit/staging.h"
#include "commit/state_folder.h"
#include "paths_align/report.h"
#include "select/location.h"

// Replaces many files so that a crash at any point can be finished by the next run:
//
//   stage, barrier, publish the journal, barrier, swap, barrier, mark it done, barrier
//
// The journal holds hashes, not progress, so recovery learns each file's side from its content and
// needs no inode, time or absolute path: the workspace may be moved or copied in between. A flush
// for each file was rejected as several times slower, and so was copying the originals.
namespace paths_align::commit {

// What committing and undoing work with.
struct Context {
  os::FileSystem& fs;
  const selection::Location& location;
  StateFolder& state;
  unsigned jobs = 1;
};

// An entry that was not put in place. `problem.path` is its key.
struct Left {
  Report::Problem problem;
  std::uint32_t chain = 0;
};

// The folders whose entries change when these are swapped or swapped back.
std::vector<std::string> folders_of(const Context& context, RunNumber run,
                                    const std::vector<Entry>& entries);

class Transaction {
 public:
  explicit Transaction(const Context& context);
  // Takes over an interrupted run, with those of its entries that still stand.
  Transaction(const Context& context, RunNumber run, std::vector<Entry> entries);
  // Abandons a run whose journal was never published.
  ~Transaction();

  Staging& staging() { return staging_; }
  bool empty() const { return journal_.entries.empty() && staging_.empty() && !published_; }

  // From here on the run will be finished, by this process or the next.
  void publish(std::string intent, std::string memory_before, std::string memory_after);
  std::vector<Left> swap();
  // After swap(), those that are in place.
  const std::vector<Entry>& entries() const { return journal_.entries; }
  // `memory` also remembers what swap() left.
  void finish(const std::string& memory);

 private:
  std::optional<Report::Problem> put_in_place(const Entry& entry);
  std::vector<std::string> stage_journal();
  std::string in_run(std::string_view name) const;

  Context context_;
  RunNumber run_;
  Staging staging_;
  Journal journal_;
  bool published_ = false;
  bool has_left_some_ = false;
};

}  // namespace paths_align::commit
