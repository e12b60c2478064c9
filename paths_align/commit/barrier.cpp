#include "commit/barrier.h"

namespace paths_align::commit {

void Barrier::add_folder(const std::string& folder) {
  const os::Status status = fs_.target_status(folder);
  // Inverted, to keep clear of the small numbers that disk_of() gives.
  if (status.type == os::FileType::directory) add_folder(~status.device, folder);
}

void Barrier::pass() {
  for (auto& [disk, unflushed] : disks_) {
    std::vector<std::string> folders(unflushed.folders.begin(), unflushed.folders.end());
    try {
      fs_.flush(unflushed.files, folders);
    } catch (const os::Error& error) {
      if (error.cause() != os::Cause::missing) throw;
      // Someone has deleted a folder meanwhile, which leaves nothing in it to flush.
      std::erase_if(folders, [&](const std::string& folder) {
        return fs_.target_status(folder).type != os::FileType::directory;
      });
      fs_.flush(unflushed.files, folders);
    }
  }
  disks_.clear();
}

}  // namespace paths_align::commit
