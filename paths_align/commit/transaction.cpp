#include "commit/transaction.h"

#include <algorithm>
#include <iterator>
#include <mutex>
#include <set>

#include "commit/swap.h"
#include "store/outcome.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/parallel.h"
#include "support/text.h"

namespace paths_align::commit {
namespace {

constexpr std::size_t kRunsKept = 3;

// Databases go first, one at a time. Dialogues go last: they are the evidence of drift, which so
// outlives even the loss of the journal.
int wave_of(const Entry& entry) {
  if (entry.method == Method::database) return 0;
  return equal_ignoring_case(name_of(entry.key), selection::kDialogueName) ? 2 : 1;
}

}  // namespace

std::vector<std::string> folders_of(const Context& context, RunNumber run,
                                    const std::vector<Entry>& entries) {
  const std::string run_folder = context.state.run_folder(run);
  std::set<std::string_view> parents;
  std::set<std::string> folders{context.state.path(), run_folder};
  for (const Entry& entry : entries) {
    if (entry.method == Method::database) continue;
    if (parents.insert(parent_of(entry.key)).second) {
      folders.insert(context.location.absolute(parent_of(entry.key)));
    }
    folders.emplace(parent_of(slot_file(run_folder, entry.slot)));
  }
  return {folders.begin(), folders.end()};
}

Transaction::Transaction(const Context& context)
    : context_(context),
      run_(context.state.next_run()),
      staging_(context.fs, context.state, run_, context.jobs) {}

Transaction::Transaction(const Context& context, RunNumber run, std::vector<Entry> entries)
    : context_(context),
      run_(run),
      staging_(context.fs, context.state, run_, context.jobs),
      published_(true) {
  journal_.entries = std::move(entries);
}

Transaction::~Transaction() {
  if (published_) return;
  try {
    if (context_.fs.status(in_run("")).type != os::FileType::missing) {
      remove_tree(context_.fs, in_run(""), context_.jobs);
    }
  } catch (const std::exception&) {
    return;  // the next run removes a folder that has no journal
  }
}

std::string Transaction::in_run(std::string_view name) const {
  return join(context_.state.run_folder(run_), name);
}

std::vector<std::string> Transaction::stage_journal() {
  write_file(context_.fs, in_run("journal"), to_text(journal_));
  write_file(context_.fs, in_run("memory"), journal_.memory_after);
  return {in_run("journal"), in_run("memory")};
}

void Transaction::publish(std::string intent, std::string memory_before, std::string memory_after) {
  os::FileSystem& fs = context_.fs;
  const StateFolder& state = context_.state;
  journal_.intent = std::move(intent);
  journal_.memory_before = std::move(memory_before);
  journal_.memory_after = std::move(memory_after);
  std::vector<Entry> staged = staging_.take_entries();
  staged.insert(staged.begin(), journal_.entries.begin(), journal_.entries.end());
  journal_.entries = std::move(staged);

  try {
    staging_.create_run_folder();
    std::vector<std::string> files = staging_.take_files();
    std::ranges::move(stage_journal(), std::back_inserter(files));
    std::vector<std::string> folders = staging_.folders();
    folders.insert(folders.end(),
                   {in_run(""), state.runs_folder(), state.path(), context_.location.absolute("")});
    fs.flush(files, folders);
    fs.rename(in_run("journal"), state.journal_file(run_, Phase::pending));
    published_ = true;
    fs.flush({}, {state.runs_folder(), in_run("")});
  } catch (const os::Error& error) {
    fail_to_stage(error);
  }
}

std::optional<Report::Problem> Transaction::put_in_place(const Entry& entry) {
  os::FileSystem& fs = context_.fs;
  const std::string target = context_.location.absolute(entry.key);
  const std::string slot = slot_file(in_run(""), entry.slot);
  try {
    bool done = false;
    if (entry.method == Method::database) {
      edit_database(fs, in_run(""), entry, target, store::Direction::forward, false);
      done = true;
    } else if (entry.method == Method::create) {
      done = fs.status(target).type == os::FileType::missing;
      if (done) fs.rename(slot, target);
    } else {
      done = swap_in(fs, slot, target, {entry.old_hash, &entry.scanned, entry.status_is_proof},
                     entry.method == Method::exchange);
    }
    if (done) return std::nullopt;
  } catch (const store::DiskError& error) {
    // Databases go first, so no file has been replaced yet. The journal stays for the next run.
    throw Failure(error.kind(), error.what(), entry.key);
  } catch (const store::Error& error) {
    return Report::Problem{entry.key, error.kind(), error.what()};
  } catch (const os::Error& error) {
    if (error.cause() != os::Cause::missing) return problem_from(error, entry.key);
  }
  return Report::Problem{entry.key, "busy",
                         "it changed during the run, so it was left. Stop the program that writes "
                         "it and run again"};
}

std::vector<Left> Transaction::swap() {
  std::vector<Entry>& entries = journal_.entries;
  std::vector<Left> left;
  std::mutex mutex;
  for (int wave = 0; wave <= 2; ++wave) {
    parallel_for(entries.size(), wave == 0 ? 1 : context_.jobs, 64,
                 [&](std::size_t index, unsigned) {
                   Entry& entry = entries[index];
                   if (entry.in_place || wave_of(entry) != wave) return;
                   std::optional<Report::Problem> problem = put_in_place(entry);
                   entry.in_place = !problem;
                   if (!problem) return;
                   const std::scoped_lock lock(mutex);
                   left.push_back({std::move(*problem), entry.chain});
                 });
  }
  has_left_some_ = std::erase_if(entries, [](const Entry& entry) { return !entry.in_place; }) > 0;
  return left;
}

void Transaction::finish(const std::string& memory) {
  os::FileSystem& fs = context_.fs;
  StateFolder& state = context_.state;
  const std::string pending = state.journal_file(run_, Phase::pending);

  // The usual run writes nothing here, so a disk that is full by now cannot stop it.
  std::vector<std::string> files;
  if (has_left_some_) {
    journal_.memory_after = memory;
    files = stage_journal();
    fs.flush(files, {});
  }
  state.install_memory(in_run("memory"), memory);
  fs.flush({}, folders_of(context_, run_, journal_.entries));

  if (journal_.entries.empty()) {
    fs.remove(pending);  // with nothing to undo, it takes no other run's place
  } else {
    if (has_left_some_) fs.rename(in_run("journal"), pending);
    fs.rename(pending, state.journal_file(run_, Phase::done));
    const std::vector<RunNumber> older = state.runs(Phase::done);
    for (std::size_t i = 0; i + kRunsKept <= older.size(); ++i) {
      fs.remove(state.journal_file(older[i], Phase::done));
    }
  }
  fs.flush({}, {state.runs_folder(), in_run("")});
  state.look_at_runs();
  state.remove_leftovers(context_.jobs);
}

}  // namespace paths_align::commit
