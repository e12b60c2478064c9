#pragma once

#include <memory>
#include <string>

#include "os/file_system.h"

// Node's proper-lockfile guards a file by making a folder beside it. The holder touches the folder
// now and then, and removes it when done. Others take over one that nobody has touched for ten
// seconds, or for as little as two if they choose.
namespace paths_align::profile {

// Waits a little for another holder, and then throws Failure. With `only_check`, which is for a
// preview, it makes nothing and returns null.
std::unique_ptr<os::Lock> hold_lock_folder(os::FileSystem& fs, const std::string& path,
                                           bool only_check);

// Removes the lock if a run of ours was killed while it held it.
void clear_abandoned_lock(os::FileSystem& fs, const std::string& path);

}  // namespace paths_align::profile
