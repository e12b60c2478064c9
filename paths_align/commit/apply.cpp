#include "commit/apply.h"

#include <algorithm>
#include <utility>

#include "os/process.h"
#include "plan/content.h"
#include "plan/fault.h"
#include "store/in_place.h"
#include "support/files.h"

namespace paths_align::commit {
namespace {

using plan::Action;
using plan::Operation;

// The status alone will do only where an exchange can still take the swap back.
bool is_as_planned(os::File& file, const Operation& operation, bool by_exchange) {
  const os::Status& now = file.status();
  const os::Status& then = operation.seen;
  if (by_exchange && operation.status_is_proof && now == then) return true;
  return now.mode == then.mode && now.owner == then.owner && now.group == then.group &&
         now.size == operation.before.size && content_hash(file) == operation.before.hash;
}

// Whether the file that an exchange has just displaced is still the one that was checked.
bool is_undisturbed(os::FileSystem& fs, const std::string& displaced, os::File* checked,
                    Hash content) {
  if (checked != nullptr && checked->has_waiting_writer()) return false;
  const os::Status now = fs.status(displaced);
  if (now.type == os::FileType::missing) return true;  // a driver took it for a plain rename
  if (checked != nullptr) {
    const os::Status& then = checked->status();
    if (now.id == then.id && now.size == then.size && now.modified == then.modified) return true;
  }
  return content_hash(fs, displaced) == content;  // an overlay gives a moved file a new identity
}

// An edit in place would show under each other name of a hard link, as in a copy made by `cp -al`.
// The bytes stay the same, so it does not matter where this is cut short, and it needs no undo.
void give_own_file(os::FileSystem& fs, const std::string& path) {
  const os::Status status = fs.status(path);
  if (status.type != os::FileType::file || status.links < 2) return;
  const std::string folder(parent_of(path));
  const std::string own = join(folder, std::string(kStagingPrefix).append("database"));
  fs.remove(own);
  try {
    std::unique_ptr<os::File> shared = fs.open_unshared(path);
    const std::unique_ptr<os::NewFile> copy = fs.create(own, false);
    copy->keep_as_private_as(path);
    for_each_piece(*shared, shared->status().size, [&](auto piece) { copy->append(piece); });
    copy->imitate(*shared, status.modified);
    copy->close();
    fs.flush({own}, {});
    if (shared->has_waiting_writer() || os::is_locked_elsewhere(path))
      throw os::Error(os::Cause::busy, "copy", path, "another program has it open");
    shared.reset();  // Windows may not replace an open file
    fs.rename(own, path);
  } catch (const os::Error&) {
    fs.remove(own);
    throw;
  }
  fs.flush({}, {folder});
}

store::Fault changed_meanwhile() {
  return {ProblemKind::busy,
          "it changed during the run, so it was left. Stop the program that writes it and run "
          "again"};
}

}  // namespace

Applier::Applier(os::FileSystem& fs, RunFolders folders, std::string undone_folder, unsigned jobs)
    : fs_(fs),
      folders_(std::move(folders)),
      undone_folder_(std::move(undone_folder)),
      jobs_(jobs) {}

std::optional<store::Fault> Applier::apply(Operation& operation) {
  const std::string target = folders_.journal.places.absolute(operation.file);
  std::optional<store::Fault> fault;
  const std::optional<store::Fault> thrown = plan::fault_of([&] {
    try {
      if (operation.action == Action::edit_in_place) {
        fault = edit_values(operation, target);
      } else if (operation.changes_name()) {
        operation.is_applied = change_name(operation, target);
      } else {
        operation.is_applied = change_file(operation, target);
        if (!operation.is_applied) fault = changed_meanwhile();
      }
    } catch (const store::DiskError& error) {
      // Databases go first, so no file has been replaced yet. The journal stays for the next run.
      throw Failure(error.kind(), error.what(), operation.file.relative);
    } catch (const os::Error& error) {
      if (error.cause() != os::Cause::missing || operation.changes_name()) throw;
      fault = changed_meanwhile();
    }
  });
  return thrown ? thrown : fault;
}

bool Applier::change_file(const Operation& operation, const std::string& target) {
  const std::string slot = folders_.slot(operation);
  if (operation.action == Action::create) return fs_.rename_unless_taken(slot, target);

  const Barrier::Disk disk = Barrier::disk_of(operation);
  const bool by_exchange = operation.action == Action::replace && disk != disk_without_exchange_;
  std::unique_ptr<os::File> file;
  if (operation.seen.type == os::FileType::file) {
    file = fs_.open_unshared(target);
    if (!is_as_planned(*file, operation, by_exchange)) return false;
  } else if (content_hash(fs_, target) != operation.before.hash) {
    return false;
  }

  if (by_exchange) {
    try {
      return exchange(operation, target, file.get());
    } catch (const os::Error& error) {
      if (error.cause() != os::Cause::unsupported) throw;
      disk_without_exchange_ = disk;
    }
    if (file && !is_as_planned(*file, operation, false)) return false;
  }

  // A second name keeps what a writer may still add to the displaced file.
  if (file && operation.action == Action::replace) fs_.hard_link(target, slot + kDisplacedEnding);
  if (file && file->has_waiting_writer()) return false;
  file.reset();  // Windows may not replace an open file
  operation.action == Action::remove ? fs_.rename(target, slot) : fs_.rename(slot, target);
  return true;
}

// An exchange destroys nothing, so a save that slipped in after the check can be put back.
bool Applier::exchange(const Operation& operation, const std::string& target, os::File* checked) {
  const std::string slot = folders_.slot(operation);
  fs_.exchange(slot, target);
  try {
    if (is_undisturbed(fs_, slot, checked, operation.before.hash)) return true;
  } catch (const os::Error&) {
    fs_.exchange(slot, target);
    throw;
  }
  fs_.exchange(slot, target);
  return false;
}

// False for a folder that turns out to need nothing.
bool Applier::change_name(const Operation& operation, const std::string& target) {
  if (operation.action == Action::make_folder) return fs_.create_plain_directory(target);
  if (operation.action == Action::remove_folder) {
    if (!fs_.is_folder(target) || !fs_.list(target).empty()) return false;
    fs_.remove(target);
    return true;
  }
  const std::string to = folders_.journal.places.absolute(operation.to);
  if (fs_.rename_unless_taken(target, to)) return true;
  throw store::Error(ProblemKind::busy,
                     "it was not renamed, since " + to +
                         " appeared during the run. Stop the program that made it and run "
                         "again");
}

std::optional<store::Fault> Applier::edit_values(Operation& operation, const std::string& target) {
  const bool back = operation.is_backward;
  const std::unique_ptr<os::File> record =
      plan::open_record(fs_, back ? undone_folder_ : folders_.own, operation.record);
  if (!fs_.is_file(target)) {
    throw store::Error(ProblemKind::changed, "it is no longer there, so it was left");
  }
  require_closed_here(target);
  for (const char* ending : {"", "-wal", "-shm", "-journal"}) give_own_file(fs_, target + ending);
  const store::Applied applied = store::edit_in_place(
      target, *record, back ? store::Direction::backward : store::Direction::forward, false,
      nullptr, jobs_ > 1);
  operation.is_applied = true;
  if (applied.changed == 0 && (back || applied.left > 0)) operation.replacements = 0;
  if (applied.left == 0) return std::nullopt;
  // Each value that was left held at least one path.
  if (!back) operation.replacements -= std::min(applied.left, operation.replacements);
  return plan::values_left(applied.left, back);
}

}  // namespace paths_align::commit
