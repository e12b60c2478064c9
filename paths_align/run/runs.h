#pragma once

#include <string_view>

#include "os/file_system.h"
#include "paths_align/paths_align.h"

// The public functions, on a file system of the caller's choice.
namespace paths_align::run {

Report align(os::FileSystem& fs, const Options& options);
Report migrate(os::FileSystem& fs, std::string_view old_path, std::string_view new_path,
               const Options& options);
Report undo(os::FileSystem& fs, const Options& options);
Report history(os::FileSystem& fs, const Options& options);
Report prune(os::FileSystem& fs, const Options& options);
Report list_aliases(os::FileSystem& fs, const Options& options);
Report forget_alias(os::FileSystem& fs, std::string_view old_path, const Options& options);
Report init_config(os::FileSystem& fs, const Options& options);
Report list_profiles(os::FileSystem& fs, const Options& options);

inline bool has_profiles(const Options& options) {
  return options.all || !options.profiles.empty();
}

}  // namespace paths_align::run
