#include "plan/replaceable.h"

#include <utility>

#include "support/files.h"

namespace paths_align::plan {
namespace {

// Whether a file that this process makes in `folder` can have the original's owner and group.
bool can_imitate(os::FileSystem& fs, const os::Status& original, const os::Status& folder) {
  // A folder hands its group down even to a user who is not in that group.
  constexpr std::uint32_t kSetGroupId = 02000;
  const bool inherits_it = folder.group == original.group && (fs.system().folders_hand_down_group ||
                                                              (folder.mode & kSetGroupId) != 0);
  return fs.may_assign(original.owner, inherits_it ? std::nullopt : std::optional(original.group));
}

}  // namespace

ReplacementCheck::ReplacementCheck(os::FileSystem& fs, const Places& places,
                                   std::string state_folder)
    : fs_(fs), places_(places), state_folder_(std::move(state_folder)) {}

// A folder that is yet to be made will be like the nearest one above it.
const os::Status& ReplacementCheck::state_status() {
  if (!state_status_) state_status_ = fs_.target_status(nearest_folder(fs_, state_folder_));
  return *state_status_;
}

void ReplacementCheck::choose_staging(Operation& operation) {
  const os::Status& seen = operation.seen;
  const bool is_new = operation.action == Action::create;
  if (seen.is_locked) {
    throw os::Error(os::Cause::denied, "replace", places_.absolute(operation.file),
                    "it is locked, which chflags nouchg undoes on macOS, and chattr -ia on Linux");
  }
  const std::tuple question{operation.file.place, parent_of(operation.file.relative), seen.owner,
                            seen.group, seen.mount};
  if (last_ && *last_ == question && !is_new) {
    operation.is_staged_in_place = last_answer_;
    return;
  }

  const std::string& place = places_.at(operation.file.place).folder;
  const std::string folder = join(place, std::get<1>(question));
  fs_.check_writable(folder);
  // Folders are compared, since an overlay gives a file the device of its layer. A file that is
  // known to share the state folder's mount spares us the question.
  const bool is_beside_state = !is_new && seen.mount != 0 && is_same_mount(seen, state_status());
  const os::Status here = is_beside_state ? state_status() : fs_.target_status(folder);
  const bool is_mount_point = !is_new && seen.mount != here.mount;
  bool is_within_reach = false;
  for (const bool in_place : {false, true}) {
    const os::Status staging = in_place ? fs_.target_status(place) : state_status();
    if (is_mount_point || !is_same_mount(here, staging)) continue;
    is_within_reach = true;
    if (!is_new && !can_imitate(fs_, seen, staging)) continue;
    if (in_place) fs_.check_writable(place);
    operation.is_staged_in_place = last_answer_ = in_place;
    last_ = question;
    if (is_new) last_.reset();
    return;
  }
  const std::string path = places_.absolute(operation.file);
  if (!is_within_reach) {
    throw os::Error(os::Cause::other_device, "replace", path, "it is below a mount point");
  }
  throw os::Error(os::Cause::denied, "keep the owner of", path,
                  "it belongs to another user or group");
}

}  // namespace paths_align::plan
