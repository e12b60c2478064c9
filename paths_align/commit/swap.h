#pragma once

#include <string>

#include "commit/journal.h"
#include "os/file_system.h"
#include "store/in_place.h"

// The only code that changes what is the user's. Newer work wins.
namespace paths_align::commit {

struct Expected {
  Hash content = 0;
  const os::Status* status = nullptr;  // if set, mode and owner must still be these
  bool status_is_proof = false;
};

// Puts `incoming` in the place of `target`, a file or a link. Returns false, and leaves it, if the
// target is not as expected. Throws Cause::busy if it is open for writing.
bool swap_in(os::FileSystem& fs, const std::string& incoming, const std::string& target,
             const Expected& expected, bool by_exchange);

// Makes or takes back a database entry's edits. Throws store::Error, also if they are damaged.
store::Applied edit_database(os::FileSystem& fs, const std::string& run_folder, const Entry& entry,
                             const std::string& target, store::Direction direction, bool dry_run);

}  // namespace paths_align::commit
