#pragma once

#include <memory>
#include <string>

#include "os/file_system.h"

// Node programs guard a file by making a folder beside it, and remove the folder when they are
// done. They take one that nobody has touched for ten seconds to be left over from a crash.
namespace paths_align::profile {

// Waits a little for another holder, and then throws Failure. With `only_check`, which is for a
// preview, it makes nothing and returns null.
std::unique_ptr<os::Lock> hold_lock_folder(os::FileSystem& fs, const std::string& path,
                                           bool only_check);

}  // namespace paths_align::profile
