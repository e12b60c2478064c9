#pragma once

#include <string_view>

#include "run/runs.h"

// The commands with --all, on a file system of the test's choice.
namespace paths_align::test::all {

inline Options with_all(Options options) {
  options.all = true;
  options.jobs = 1;
  return options;
}

inline Report migrate(os::FileSystem& fs, std::string_view from, std::string_view to,
                      const Options& options = {}) {
  return run::migrate(fs, from, to, with_all(options));
}
inline Report undo(os::FileSystem& fs, const Options& options = {}) {
  return run::undo(fs, with_all(options));
}
inline Report history(os::FileSystem& fs, const Options& options = {}) {
  return run::history(fs, with_all(options));
}
inline Report prune(os::FileSystem& fs, const Options& options = {}) {
  return run::prune(fs, with_all(options));
}

}  // namespace paths_align::test::all
