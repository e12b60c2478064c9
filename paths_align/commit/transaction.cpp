#include "commit/transaction.h"

#include <algorithm>
#include <chrono>
#include <limits>
#include <mutex>
#include <optional>
#include <set>
#include <utility>

#include "commit/apply.h"
#include "commit/undo.h"
#include "support/files.h"
#include "support/lists.h"
#include "support/parallel.h"

namespace paths_align::commit {
namespace {

using plan::Operation;

constexpr std::size_t kRunsKept = 3;

// Within a step, databases go first, one at a time, and evidence last.
int wave_of(const Operation& operation) {
  if (operation.action == plan::Action::edit_in_place) return 0;
  return operation.role == plan::Role::evidence ? 2 : 1;
}

std::optional<std::uint32_t> first_open_step(const Journal& journal, std::uint32_t from) {
  std::optional<std::uint32_t> first;
  for (const Operation& operation : journal.operations) {
    if (operation.is_applied || operation.step < from) continue;
    first = std::min(first.value_or(operation.step), operation.step);
  }
  return first;
}

}  // namespace

Transaction::Transaction(const Context& context)
    : Transaction(context, context.state.next_run(), {}) {
  is_published_ = false;
}

Transaction::Transaction(const Context& context, RunNumber run, Journal journal)
    : context_(context),
      run_(run),
      journal_(std::move(journal)),
      folders_{context.state.run_folder(run), journal_},
      staging_(context_, run, journal_, [this] { release_older_copies(); }),
      copies_(context_, folders_, salvage_),
      is_published_(true) {
  if (journal_.staging_name.empty()) {
    journal_.staging_name = std::string(kStagingPrefix) + std::to_string(hash_of(folders_.own));
  }
}

Transaction::~Transaction() {
  try {
    if (older_copies_.valid()) older_copies_.get().report_to(context_.report);
    salvage_.report_to(context_.report);
    if (is_published_ || !staging_.was_used()) return;
    staging_.abandon();
    context_.state.look_at_runs();
    context_.state.remove_abandoned(context_.jobs);
  } catch (const std::exception&) {
    return;  // the next run removes a folder that has no journal
  }
}

// Only the newest run keeps the files that it displaced. Deleting the others mostly waits for the
// disk, so it goes on beside the planning.
void Transaction::release_older_copies() {
  const auto release = [this, runs = context_.state.runs(Phase::done)] {
    Salvage salvage;
    for (const RunNumber run : runs) {
      try {
        release_copies(context_, run, Phase::done, salvage);
      } catch (const os::Error&) {
        continue;  // they only take space, and mark_done() does not retire a run that has them
      }
    }
    return salvage;
  };
  if (context_.state.runs(Phase::done).empty()) return;
  const auto when =
      context_.jobs > 1 ? std::launch::async | std::launch::deferred : std::launch::deferred;
  older_copies_ = std::async(when, release);
  if (context_.jobs == 1) older_copies_.wait();
}

plan::Planner::Setting Transaction::planning(bool dry_run, Workers workers) {
  return {.fs = context_.fs,
          .places = journal_.places,
          .state_folder = context_.state.path(),
          .staging = dry_run ? nullptr : &staging_,
          .workers = std::move(workers)};
}

std::vector<Operation> Transaction::keep_only_applied() {
  std::vector<Operation>& operations = journal_.operations;
  open_step_ = first_open_step(journal_, 0).value_or(0);
  std::vector<Operation> again;
  std::mutex mutex;
  parallel_for(operations.size(), context_.jobs, 32, [&](std::size_t index, unsigned) {
    Operation& operation = operations[index];
    if (operation.is_applied && operation.action != plan::Action::edit_in_place) return;
    Progress progress = operation.is_applied ? Progress::applied_and_grown : Progress::not_applied;
    if (!operation.is_applied && operation.step == open_step_) {
      if (operation.group != 0) require_disk(context_.fs, folders_, operation);
      progress = probe(context_.fs, folders_, operation);
    }
    operation.is_applied = progress != Progress::not_applied;
    const std::scoped_lock lock(mutex);
    if (progress != Progress::applied) again.push_back(operation);
    if (!operation.is_applied) fail(operation.group);
  });
  // This comes first so that the lines which it puts back are planned too.
  copies_.release_disturbed();
  drop_unapplied(std::numeric_limits<std::uint32_t>::max());
  std::erase_if(journal_.failed_groups, [&](plan::Group group) {
    return !has_item(operations, group, &Operation::group);  // none of it had begun
  });
  return again;
}

void Transaction::settle() {
  checkpoint(open_step_);
  copies_.release_in_places();
}

std::vector<Setback> Transaction::commit(
    std::vector<Operation> operations,
    const std::function<void(std::vector<Setback>)>& on_applied) {
  publish(std::move(operations));
  apply();
  on_applied(std::exchange(setbacks_, {}));
  return finish();
}

void Transaction::stage_journal(Barrier& barrier) {
  for (const auto& [name, text] :
       {std::pair{"journal", to_text(journal_)}, std::pair{"memory", journal_.memory_after}}) {
    write_file(context_.fs, join(folders_.own, name), text);
    barrier.add_file(Barrier::kStateDisk, join(folders_.own, name));
  }
  is_journal_outdated_ = false;
}

void Transaction::add_changed_folders(Barrier& barrier, std::uint32_t step) const {
  const plan::Places& places = journal_.places;
  std::set<std::pair<plan::PlaceId, std::string_view>> folders;
  std::set<std::pair<Barrier::Disk, std::uint32_t>> blocks;
  const auto folder_of = [&](const plan::FileRef& file) {
    return places.absolute({file.place, std::string(parent_of(file.relative))});
  };
  const auto is_new = [&](const plan::FileRef& file) {
    return folders.emplace(file.place, parent_of(file.relative)).second;
  };
  for (const Operation& operation : journal_.operations) {
    if (operation.step != step || operation.action == plan::Action::edit_in_place) continue;
    if (operation.changes_name()) {
      if (is_new(operation.file)) barrier.add_folder(folder_of(operation.file));
      if (operation.action == plan::Action::rename && is_new(operation.to)) {
        barrier.add_folder(folder_of(operation.to));
      }
      continue;
    }
    const Barrier::Disk disk = Barrier::disk_of(operation);
    if (is_new(operation.file)) barrier.add_folder(disk, folder_of(operation.file));
    if (!operation.record.is_version_1 &&
        blocks.emplace(disk, operation.slot / kSlotsPerBlock).second) {
      barrier.add_folder(disk, std::string(parent_of(folders_.slot(operation))));
    }
  }
}

void Transaction::publish(std::vector<Operation> operations) {
  os::FileSystem& fs = context_.fs;
  const StateFolder& state = context_.state;
  try {
    Barrier barrier = staging_.close();
    // What an interrupted run did may not be on disk yet. Its steps come before all new ones.
    add_changed_folders(barrier, std::exchange(open_step_, 0));
    std::uint32_t last_step = 0;
    for (const Operation& earlier : journal_.operations)
      last_step = std::max(last_step, earlier.step);
    for (Operation& operation : operations) operation.step += operation.step > 0 ? last_step : 0;
    operations.insert(operations.begin(), journal_.operations.begin(), journal_.operations.end());
    journal_.operations = std::move(operations);
    if (journal_.time == 0) {
      journal_.time =
          std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
    }
    stage_journal(barrier);
    barrier.pass();
    fs.rename(join(folders_.own, "journal"), state.journal_file(run_, Phase::pending));
    is_published_ = true;
    fs.flush({}, {state.runs_folder(), folders_.own});
  } catch (const os::Error& error) {
    fail_to_stage(error);
  }
}

bool Transaction::has_failed(plan::Group group) const {
  return has_item(journal_.failed_groups, group);
}

void Transaction::fail(plan::Group group) {
  if (group != 0 && !has_failed(group)) journal_.failed_groups.push_back(group);
}

bool Transaction::stands(const Operation& operation) const {
  return operation.is_applied && !has_failed(operation.group);
}

void Transaction::note_setback(const Operation& operation, store::Fault fault) {
  is_journal_outdated_ = true;
  if (journal_.undoes != 0 && may_pass(fault)) journal_.is_undo_incomplete = true;
  fail(operation.group);
  setbacks_.push_back({journal_.places.absolute(operation.file), operation.file, operation.group,
                       operation.rules, std::move(fault)});
}

void Transaction::apply_step(std::uint32_t step) {
  std::vector<Operation>& operations = journal_.operations;
  Applier applier(context_.fs, folders_, context_.state.run_folder(journal_.undoes), context_.jobs);
  std::mutex mutex;
  for (int wave = 0; wave <= 2; ++wave) {
    const unsigned jobs = wave == 0 || step > 0 ? 1 : context_.jobs;
    parallel_for(operations.size(), jobs, 64, [&](std::size_t index, unsigned) {
      Operation& operation = operations[index];
      if (operation.step != step || wave_of(operation) != wave || operation.is_applied) return;
      if (operation.group != 0) {
        const std::scoped_lock lock(mutex);
        if (has_failed(operation.group)) return;
      }
      std::optional<store::Fault> fault = applier.apply(operation);
      if (!fault) return;
      const std::scoped_lock lock(mutex);
      note_setback(operation, std::move(*fault));
    });
  }
}

// Their slots are looked at first, since nothing else knows of them once the journal forgets.
void Transaction::drop_unapplied(std::uint32_t step) {
  const auto is_left = [&](const Operation& o) {
    return !o.is_applied && (o.step <= step || has_failed(o.group));
  };
  copies_.release(is_left);
  if (std::erase_if(journal_.operations, is_left) > 0) is_journal_outdated_ = true;
}

void Transaction::checkpoint(std::uint32_t step) {
  Barrier barrier(context_.fs);
  add_changed_folders(barrier, step);
  barrier.pass();
  drop_unapplied(step);
  context_.state.save_journal(run_, Phase::pending, journal_);
}

void Transaction::apply() {
  const bool uses_other_disks =
      std::ranges::any_of(journal_.operations, &Operation::is_staged_in_place);
  apply_step(0);
  if (uses_other_disks || first_open_step(journal_, 1)) checkpoint(0);
  // A folder that holds such copies may be about to move.
  copies_.release_in_places();
  for (auto step = first_open_step(journal_, 1); step;) {
    if (open_step_ != 0 && open_step_ != step) checkpoint(open_step_);
    open_step_ = *step;
    apply_step(open_step_);
    step = first_open_step(journal_, open_step_ + 1);
  }
}

std::uint64_t Transaction::kept_size() const {
  std::uint64_t size = 0;
  for (const Operation& operation : journal_.operations) {
    if (!stands(operation)) continue;
    size +=
        operation.record.content.size + (operation.is_staged_in_place ? 0 : operation.before.size);
  }
  return size;
}

std::vector<Setback> Transaction::finish() {
  os::FileSystem& fs = context_.fs;
  StateFolder& state = context_.state;
  // The usual run writes nothing here, so a disk that is full by now cannot stop it.
  if (is_journal_outdated_ || !std::ranges::all_of(journal_.operations, &Operation::is_applied)) {
    write_file(fs, join(folders_.own, "memory"), journal_.memory_after);
    fs.flush({join(folders_.own, "memory")}, {});
    checkpoint(open_step_);
  }
  state.install_memory(join(folders_.own, "memory"), journal_.memory_after);
  Barrier barrier(fs);
  add_changed_folders(barrier, open_step_);
  barrier.add_folder(Barrier::kStateDisk, state.path());
  barrier.add_folder(Barrier::kStateDisk, folders_.own);
  barrier.pass();
  if (older_copies_.valid()) older_copies_.get().report_to(context_.report);

  std::vector<Setback> setbacks;
  if (journal_.undoes != 0) {
    copies_.release_all();
    settle_undone_run(context_, journal_);
    fs.remove(state.journal_file(run_, Phase::pending));
  } else if (!journal_.failed_groups.empty()) {
    state.look_at_runs();
    setbacks = take_back_failed_groups(context_, run_, journal_);
    journal_ = read_run(context_, run_, Phase::pending);
    if (journal_.failed_groups.empty()) mark_done();
  } else {
    copies_.release_disturbed();
    mark_done();
  }
  fs.flush({}, {state.runs_folder()});
  state.look_at_runs();
  state.remove_abandoned(context_.jobs);
  return setbacks;
}

void Transaction::mark_done() {
  os::FileSystem& fs = context_.fs;
  const StateFolder& state = context_.state;
  // With nothing to undo, it takes no other run's place.
  if (journal_.operations.empty()) return fs.remove(state.journal_file(run_, Phase::pending));
  std::vector<RunNumber> older = state.runs(Phase::done);
  std::erase_if(older, [&](RunNumber run) { return !context_.is_same_project(journal_, run); });
  for (std::size_t i = 0; i + kRunsKept <= older.size(); ++i) {
    const RunFolders folders{state.run_folder(older[i]), journal_};
    if (fs.exists(folders.copies())) continue;
    fs.remove(state.journal_file(older[i], Phase::done));
  }
  fs.rename(state.journal_file(run_, Phase::pending), state.journal_file(run_, Phase::done));
}

}  // namespace paths_align::commit
