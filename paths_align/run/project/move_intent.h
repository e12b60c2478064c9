#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "drift/chain.h"
#include "paths_align/paths_align.h"
#include "paths_align/report.h"
#include "profile/application.h"
#include "profile/project/record.h"
#include "support/lists.h"

namespace paths_align::run {

// What a run with profiles is for. Its journal keeps that: enough to plan it again, to report it,
// and to take back what it did to the project's own memory.
struct MoveIntent {
  // The options that decide what changes.
  struct Choices {
    std::vector<std::string> include;
    std::vector<std::string> exclude;
    std::vector<std::string> skip_keys;
    bool blobs = false;
    std::vector<std::string> also;  // absolute

    static Choices of(const Options& options);
  };
  // Folders are relative to `move.to`.
  struct Workspace {
    std::string folder;
    std::string memory_before;
  };
  struct Project {
    std::string folder;
    std::optional<profile::ProjectRecord> own_before;
    std::optional<profile::ProjectRecord> users_before;
    profile::ProjectRecord after;
  };

  profile::Move move;  // the latest; `is_pending` if the run renames the folder
  std::vector<profile::Move> earlier_moves;  // to the same place
  std::string source = drift::kArgument;
  // The move that the user has typed, or that the user's own record shows. Only this one reaches
  // outside the project: to applications, and to worktrees elsewhere.
  std::optional<profile::Move> proven_move;
  std::vector<std::string> profiles;
  Choices choices;
  // If not empty, the only files and folders of the project to read. It is not stored.
  std::set<std::string, std::less<>> only;

  // The run fills in the rest.
  std::string identity;     // of the project's folder
  bool is_renamed = false;  // by this run, perhaps before it was cut short
  match::Stage rules;
  std::vector<Report::Application> applications;
  std::vector<Workspace> workspaces;
  std::vector<Project> projects;
  // Absolute. The run has changed these, but recovery had to drop them from its journal.
  std::vector<std::string> stranded_files;
  // Set once the run has been undone: when it was made, in nanoseconds since 1970.
  std::int64_t undone_run_time = 0;
  // The identities of the files that the undo had to leave. Their times may not show the change,
  // since another project's run keeps those.
  std::set<std::uint64_t> changed_files;

  bool applies(std::string_view profile) const { return has_item(profiles, profile); }
  // A run that is planned again keeps what it found the first time.
  void note_workspace(const std::string& at, const std::string& memory) {
    if (!has_item(workspaces, at, &Workspace::folder)) workspaces.push_back({at, memory});
  }
  // Where the project's files are while the run is planned.
  const match::Path& folder() const { return move.is_pending ? move.from : move.to; }
};

// The text is also a drift::Intent. The reader returns nothing if it is damaged.
std::string write_move_intent(const MoveIntent& intent);
std::optional<MoveIntent> read_move_intent(std::string_view text);

}  // namespace paths_align::run
