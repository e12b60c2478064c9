#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "paths_align/report.h"

// These functions print nothing and never exit. Every failure is a problem in the report.
namespace paths_align {

// Paths are UTF-8, and may be relative or start with `~`. An empty field takes its default.
struct Options {
  std::string root;
  std::string workspace;
  std::string start;  // the file or folder where the search for the root begins
  std::vector<std::string> include;
  std::vector<std::string> exclude;
  std::vector<std::string> skip_keys;
  bool dry_run = false;
  bool check = false;   // a dry run over every file, in which what is unverified is a problem
  bool diff = false;    // fill Report::changes
  bool full = false;    // align() only
  bool drift = true;    // align() only
  bool record = false;  // migrate() only
  unsigned jobs = 0;
  // Called from any of the run's threads, one call at a time.
  std::function<void(std::size_t done, std::size_t total)> on_progress;
  // Once true, a run that has replaced nothing yet gives up; any other finishes.
  const std::atomic<bool>* cancel = nullptr;
  bool links = false;  // re-point absolute symbolic links
  bool blobs = false;  // also rewrite SQLite BLOBs that are wholly UTF-8 text
  // A profile says where one kind of state lives: `project` for all that is in the moved folder, or
  // an application's name. With profiles, migrate() needs no root, and align() finds out where the
  // project was. Such runs are kept in the user's state folder, where undo() looks if `all` is set.
  bool all = false;                   // every profile whose files exist
  std::vector<std::string> profiles;  // only these
  bool move = false;                  // migrate() with profiles: also rename the folder
  bool force = false;                 // migrate() with profiles: take OLD and NEW as given
  std::vector<std::string> also;      // with profiles: other folders that point into the project
  // align() with profiles, each time an application starts: being outside a project is no problem,
  // and a project that is where it was last seen is not searched.
  bool at_start = false;
};

// Heals root drift and applies the recorded aliases.
Report align(const Options& options = {});
// Rewrites `old_path` to `new_path`.
Report migrate(std::string_view old_path, std::string_view new_path, const Options& options = {});
// Takes back the last run that changed a file or an alias.
Report undo(const Options& options = {});
// Lists the runs that can be undone, the newest first.
Report history(const Options& options = {});
// Deletes all copies of replaced files and all undo. The memory of earlier roots stays.
Report prune(const Options& options = {});
Report list_aliases(const Options& options = {});
Report forget_alias(std::string_view old_path, const Options& options = {});
// Lists stored folders that no longer exist. With profiles, lists the projects that applications
// remember and that are gone; `root` is then one more place to look for them. Changes nothing.
Report doctor(const Options& options = {});
// Writes .paths_align.json for what is found in the project. The notes say what was chosen.
Report init_config(const Options& options = {});
Report list_profiles(const Options& options = {});

std::string_view version();

}  // namespace paths_align
