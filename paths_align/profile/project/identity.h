#pragma once

#include <string>

#include "os/file_system.h"
#include "profile/application.h"

// Which project a folder is. Its path does not tell, since a name can be given to another.
namespace paths_align::profile {

// Stays the same while a folder is renamed on its disk. Empty if there is no such folder.
std::string identity_of(os::FileSystem& fs, const match::Path& folder);

// An empty folder does not count, as a shell or an editor that was left open may have made it
// again.
bool is_occupied(os::FileSystem& fs, const match::Path& folder);

// What is at a move's old place now.
enum class Occupant {
  none,      // nothing, a link to the project, or only the project's new parent
  original,  // the same project, so the new folder is a copy
  stranger,
};

Occupant occupant_of_old_place(os::FileSystem& fs, const Move& move);

}  // namespace paths_align::profile
