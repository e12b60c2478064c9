#pragma once

#include <vector>

#include "profile/project/files.h"
#include "profile/relocation.h"

// Neighbours are the projects beside the old place and the new one.
namespace paths_align::profile {

// The folders that hold them, with links followed.
std::vector<match::Path> neighbourhoods(os::FileSystem& fs, const Relocation& relocation);

// As find_project_files() in the folder of `beside`, but without the project and its old places.
ProjectFiles find_files_beside(os::FileSystem& fs, const Relocation& beside, ProjectWalk walk);

// Of those, only what may tie a neighbour to the project: links, manifests and repositories. It
// reads a bounded number of folders, however many there are.
ProjectFiles find_ties_of_neighbours(os::FileSystem& fs, const Relocation& beside,
                                     ProjectWalk walk);

}  // namespace paths_align::profile
