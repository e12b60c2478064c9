#include "commit/swap.h"

#include "commit/staging.h"
#include "store/outcome.h"
#include "support/files.h"

namespace paths_align::commit {
namespace {

bool is_as_expected(os::File& file, const Expected& expected) {
  const os::Status& now = file.status();
  if (expected.status != nullptr) {
    const os::Status& then = *expected.status;
    if (expected.status_is_proof && now == then) return true;
    if (now.mode != then.mode || now.owner != then.owner || now.group != then.group) return false;
  }
  return content_hash(file) == expected.content;
}

// Whether the file that an exchange has just displaced is still the one that was checked.
bool is_undisturbed(os::FileSystem& fs, const std::string& displaced, os::File* checked,
                    Hash content) {
  if (checked != nullptr) {
    if (checked->has_waiting_writer()) return false;
    const os::Status now = fs.status(displaced);
    const os::Status& then = checked->status();
    if (now.id == then.id && now.size == then.size && now.modified == then.modified) return true;
  }
  return content_hash(fs, displaced) == content;  // an overlay gives a moved file a new identity
}

}  // namespace

bool swap_in(os::FileSystem& fs, const std::string& incoming, const std::string& target,
             const Expected& expected, bool by_exchange) {
  const os::FileType type =
      expected.status != nullptr ? expected.status->type : fs.status(target).type;
  std::unique_ptr<os::File> file;
  if (type == os::FileType::file) {
    file = fs.open_unshared(target);
    if (!is_as_expected(*file, expected)) return false;
  } else if (content_hash(fs, target) != expected.content) {
    return false;
  }

  if (!by_exchange) {
    if (file && file->has_waiting_writer()) return false;
    file.reset();  // Windows may not replace an open file
    fs.rename(incoming, target);
    return true;
  }

  // An exchange destroys nothing, so a save that slipped in after the check can be put back.
  fs.exchange(incoming, target);
  try {
    if (is_undisturbed(fs, incoming, file.get(), expected.content)) return true;
  } catch (const os::Error&) {
    fs.exchange(incoming, target);
    throw;
  }
  fs.exchange(incoming, target);
  return false;
}

store::Applied edit_database(os::FileSystem& fs, const std::string& run_folder, const Entry& entry,
                             const std::string& target, store::Direction direction, bool dry_run) {
  const std::optional<std::string> edits = read_file(fs, slot_file(run_folder, entry.slot));
  if (!edits || hash_of(*edits) != entry.new_hash) {
    throw store::Error("state", "the record of its edits is damaged or gone, so it was left");
  }
  if (fs.status(target).type != os::FileType::file) {
    throw store::Error("changed", "it is no longer there, so it was left");
  }
  require_closed_here(target);
  return store::edit_in_place(target, *fs.open(slot_file(run_folder, entry.slot)), direction,
                              dry_run);
}

}  // namespace paths_align::commit
