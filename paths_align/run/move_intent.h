#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "drift/chain.h"
#include "paths_align/report.h"
#include "profile/application.h"
#include "profile/project_record.h"

namespace paths_align::run {

// What the journal of a run with profiles says besides its operations: enough to report the run, to
// bring the project's own memory up to date after it, and to take that back.
struct MoveIntent {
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
    bool users_follows = true;  // false while an application has yet to follow
  };

  profile::Move move;  // `is_pending` if the run renames the folder
  drift::Chain chain;
  std::optional<profile::Move> application_move;
  std::vector<Report::Application> applications;
  std::vector<Workspace> workspaces;
  std::vector<Project> projects;
  // Set once the run has been undone: when it was made, in nanoseconds since 1970.
  std::int64_t undone_run_time = 0;
};

// The text is also a drift::Intent. The reader returns nothing if it is damaged.
std::string write_move_intent(const MoveIntent& intent);
std::optional<MoveIntent> read_move_intent(std::string_view text);

}  // namespace paths_align::run
