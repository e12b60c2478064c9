#include "commit/staging.h"

#include <algorithm>
#include <utility>

#include "support/failure.h"
#include "support/files.h"
#include "support/lists.h"

namespace paths_align::commit {
namespace {

template <typename Write>
auto writing(Write write) {
  try {
    return write();
  } catch (const os::Error& error) {
    fail_to_stage(error);
  }
}

// Being refused an owner or an attribute concerns one file. Anything else is the disk's doing.
template <typename Write>
void imitating(Write write) {
  try {
    write();
  } catch (const os::Error& error) {
    if (error.cause() == os::Cause::other) fail_to_stage(error);
    throw;
  }
}

// A file whose write errors end the run.
class StagedFile final : public os::NewFile {
 public:
  explicit StagedFile(std::unique_ptr<os::NewFile> file) : file_(std::move(file)) {}

  void keep_as_private_as(const std::string& original) override {
    imitating([&] { file_->keep_as_private_as(original); });
  }
  void append(std::string_view bytes) override {
    writing([&] { file_->append(bytes); });
  }
  void imitate(const os::File& original, std::int64_t modified) override {
    imitating([&] { file_->imitate(original, modified); });
  }
  void close() override {
    writing([&] { file_->close(); });
  }

 private:
  std::unique_ptr<os::NewFile> file_;
};

}  // namespace

std::string RunFolders::slot(const plan::Operation& operation) const {
  return copies_for(operation) + '/' + std::to_string(operation.slot / kSlotsPerBlock) + '/' +
         std::to_string(operation.slot);
}

void fail_to_stage(const os::Error& error) {
  throw Failure(ProblemKind::io,
                std::string(error.what()) +
                    ". No file was replaced. Free some space or mend the disk, and run again");
}

Staging::Staging(const Context& context, RunNumber run, const Journal& journal,
                 std::function<void()> on_first_use)
    : fs_(context.fs),
      state_(context.state),
      run_(run),
      folders_{context.state.run_folder(run), journal},
      on_first_use_(std::move(on_first_use)),
      workers_(context.jobs),
      unflushed_(context.fs) {
  // An interrupted run's operations keep their slots, even once those have been emptied.
  for (const plan::Operation& operation : journal.operations)
    next_block_ = std::max(next_block_, operation.slot / kSlotsPerBlock + 1);
}

void Staging::make_run_folder() {
  if (std::exchange(was_used_, true)) return;
  on_first_use_();
  fs_.create_directory(state_.runs_folder());
  fs_.create_directory(folders_.own);
  for (const std::string& folder :
       {folders_.own, state_.runs_folder(), state_.path(), std::string(parent_of(state_.path()))}) {
    unflushed_.add_folder(Barrier::kStateDisk, folder);
  }
}

void Staging::make_copies_folder(const plan::Operation& operation) {
  make_run_folder();
  const std::string copies = folders_.copies_for(operation);
  if (operation.is_staged_in_place && !has_item(folders_elsewhere_, copies)) {
    folders_elsewhere_.push_back(copies);
    state_.note_folders_elsewhere(run_, folders_elsewhere_);
    unflushed_.add_folder(Barrier::disk_of(operation), std::string(parent_of(copies)));
  }
  // A slot may hold a copy of a secret that git was told to ignore.
  if (fs_.create_directory(copies) && operation.is_staged_in_place) {
    write_file(fs_, join(copies, ".gitignore"), "*\n");
    unflushed_.add_file(Barrier::disk_of(operation), join(copies, ".gitignore"));
  }
  unflushed_.add_folder(Barrier::disk_of(operation), copies);
}

void Staging::reserve_slot(unsigned worker, plan::Operation& operation) {
  std::uint32_t& next = workers_.at(worker).next_slot[Barrier::disk_of(operation)];
  // To create or swap a file, ext4 reads through the names beside it, so a block stays small.
  // kSlotsPerBlock itself cannot change: stored runs find their copies by it.
  constexpr std::uint32_t kSlotsUsed = kSlotsPerBlock / 8;
  if (next % kSlotsUsed == 0) {
    const std::scoped_lock lock(mutex_);
    const auto block = [&] {
      return join(folders_.copies_for(operation), std::to_string(next_block_));
    };
    writing([&] {
      make_copies_folder(operation);
      // An interrupted run's blocks stay as they are.
      while (!fs_.create_directory(block())) ++next_block_;
    });
    unflushed_.add_folder(Barrier::disk_of(operation), block());
    next = next_block_++ * kSlotsPerBlock;
  }
  operation.slot = next++;
}

std::unique_ptr<os::NewFile> Staging::create_file(unsigned worker, plan::Operation& operation) {
  reserve_slot(worker, operation);
  std::string slot = folders_.slot(operation);
  const bool has_no_original = operation.action == plan::Action::create;
  auto file =
      std::make_unique<StagedFile>(writing([&] { return fs_.create(slot, has_no_original); }));
  if (!has_no_original) file->keep_as_private_as(folders_.journal.places.absolute(operation.file));
  const std::scoped_lock lock(mutex_);
  unflushed_.add_file(Barrier::disk_of(operation), std::move(slot));
  return file;
}

void Staging::create_link(unsigned worker, plan::Operation& operation, const std::string& target) {
  reserve_slot(worker, operation);
  imitating([&] { fs_.create_link(folders_.slot(operation), target, operation.seen); });
}

void Staging::open_records(Worker& worker) {
  const std::scoped_lock lock(mutex_);
  make_run_folder();
  std::string path;
  do {
    worker.record_name = "edits-" + std::to_string(next_record_file_++);
    path = join(folders_.own, worker.record_name);
  } while (fs_.exists(path));
  worker.records = std::make_unique<StagedFile>(fs_.create(path, true));
  unflushed_.add_file(Barrier::kStateDisk, path);
}

void Staging::add_to_record(unsigned worker, plan::Operation& operation, std::string_view piece) {
  Worker& own = workers_.at(worker);
  if (!own.records) writing([&] { open_records(own); });
  plan::Record& record = operation.record;
  if (record.file.empty()) {
    own.records->keep_as_private_as(folders_.journal.places.absolute(operation.file));
    record.file = own.record_name;
    record.offset = own.size;
  }
  record.content.size += piece.size();
  own.size += piece.size();
  own.unwritten += piece;
  if (own.unwritten.size() < 1 << 18) return;
  own.records->append(own.unwritten);
  own.unwritten.clear();
}

Barrier Staging::close() {
  make_run_folder();
  for (Worker& worker : workers_) {
    if (!worker.records) continue;
    worker.records->append(worker.unwritten);
    worker.records->close();
  }
  workers_.clear();
  return std::move(unflushed_);
}

}  // namespace paths_align::commit
