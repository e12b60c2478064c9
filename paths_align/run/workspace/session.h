#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "os/file_system.h"
#include "paths_align/paths_align.h"
#include "run/call.h"
#include "select/find_files.h"
#include "select/location.h"
#include "select/selection.h"

namespace paths_align::run {

// A call that has found its workspace.
struct Session : Call {
  selection::Location location;
  selection::Selection selection;

  bool dry_run = false;
  selection::Config config;  // with the options in place of its settings

  bool has_workspace() const;
  // Throws Failure if there is none.
  void require_workspace() const;
  selection::Found list_files(selection::FindOptions walk_options) const;
  // The same, and reports the folders that it cannot read.
  selection::Found find_files(const selection::FindOptions& walk_options) const;
  // A command line to suggest, with the options that make it read the same files as this run, or
  // of the workspace only the file with the key `only`.
  std::string command(std::vector<std::string> words, std::string_view only = {}) const;
  // A problem whose path is a key, with the file's whole path.
  Report::Problem in_full(Report::Problem problem) const;
};

// A --check that read no file has verified nothing.
Report::Problem nothing_to_check();

// For `project`, a git repository with no configuration counts as a root too.
enum class RootNeed { always, unless_workspace_given, project };

// Finds the root, reads the configuration and calls `body`. Whatever is thrown becomes a problem.
Report run_session(os::FileSystem& fs, const Options& options, RootNeed need,
                   const std::function<void(Session&)>& body);

}  // namespace paths_align::run
