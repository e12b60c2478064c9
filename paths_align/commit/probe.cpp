#include "commit/apply.h"

#include "plan/content.h"
#include "store/in_place.h"
#include "support/failure.h"
#include "support/files.h"

namespace paths_align::commit {
namespace {

// If so, its edits stay on record for undo.
bool may_have_committed(os::FileSystem& fs, const RunFolders& folders,
                        const plan::Operation& operation, const std::string& target) {
  try {
    require_closed_here(target);
    return store::edit_in_place(target, *plan::open_record(fs, folders.own, operation.record),
                                store::Direction::backward, true)
               .changed > 0;
  } catch (const std::runtime_error&) {
    return true;
  }
}

Progress probe_file(os::FileSystem& fs, plan::Operation& operation, const std::string& target) {
  const plan::Side side = plan::side_of(fs, target, operation);
  if (side == plan::Side::after) return Progress::applied;
  if (side != plan::Side::grown) return Progress::not_applied;
  operation.after.size = plan::written_size(*fs.open(target), operation).value_or(0);
  return Progress::applied_and_grown;
}

bool has_changed_name(os::FileSystem& fs, const plan::Places& places,
                      const plan::Operation& operation) {
  const bool is_there = fs.exists(places.absolute(operation.file));
  if (operation.action == plan::Action::make_folder) return is_there;
  if (operation.action != plan::Action::rename) return !is_there;
  const os::Status arrived = fs.status(places.absolute(operation.to));
  if (arrived.type == os::FileType::missing) return false;
  // If both names are taken, an application has made one of the two folders since.
  return !is_there || (arrived.id != 0 && arrived.id == operation.before.hash);
}

}  // namespace

void require_disk(os::FileSystem& fs, const RunFolders& folders, const plan::Operation& operation) {
  const std::string& folder = folders.journal.places.at(operation.file.place).folder;
  // An unmounted disk leaves its mount point behind, so the place alone does not tell.
  if (fs.target_status(folder).type == os::FileType::directory &&
      (!operation.is_staged_in_place || fs.exists(folders.copies_for(operation)))) {
    return;
  }
  throw Failure(ProblemKind::interrupted,
                "an interrupted run is still pending, because its files in " + folder +
                    " are not there. Connect that disk and run again. If they are gone for good, "
                    "--prune gives the run up");
}

Progress probe(os::FileSystem& fs, const RunFolders& folders, plan::Operation& operation) {
  const std::string target = folders.journal.places.absolute(operation.file);
  try {
    if (operation.changes_name()) {
      return has_changed_name(fs, folders.journal.places, operation) ? Progress::applied
                                                                     : Progress::not_applied;
    }
    if (operation.action != plan::Action::edit_in_place) return probe_file(fs, operation, target);
    return !operation.is_backward && may_have_committed(fs, folders, operation, target)
               ? Progress::applied_and_grown
               : Progress::not_applied;
  } catch (const os::Error& error) {
    if (error.cause() == os::Cause::other) throw;
    return Progress::not_applied;  // planning it afresh will name the problem
  }
}

}  // namespace paths_align::commit
