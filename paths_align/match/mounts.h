#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "match/path_view.h"

// The other names that one folder has: `D:\a` is `/mnt/d/a` inside WSL, and WSL's `/a` is
// `\\wsl$\Ubuntu\a` outside it. All paths here are in neutral form.
namespace paths_align::match {

struct MountedPath {
  std::string text;
  std::string_view mount;  // what was put before the drive letter or the POSIX path, if anything
};

// The path itself, then its other names. Those under `\\wsl$` are left out for a POSIX path, since
// any distribution may stand in them: see wsl_root_end.
std::vector<MountedPath> names_of_folder(std::string_view neutral);

// Where `\\wsl$\Ubuntu` or `\\wsl.localhost\Ubuntu` ends in `path`; 0 if it does not begin so.
std::size_t wsl_root_end(const PathView& path);

// Sets `out` to `to`, under the kind of name by which `stored` spelled `from` if `to` has one.
void name_alike(std::string_view to, std::string_view from, std::string_view mount,
                const PathView& stored, std::string& out);

}  // namespace paths_align::match
