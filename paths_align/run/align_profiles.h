#pragma once

#include "run/session.h"

// What paths_align does with --all, --profile or the "profiles" setting. That run comes first, and
// the workspace's ordinary heal follows it, for its aliases and its imported dialogues.
namespace paths_align::run {

struct ProjectHeal {
  Report report;
  bool follows_a_move = false;
  bool is_refused = false;  // it cannot tell what to do, so nothing at all is to change
};

ProjectHeal heal_project(const Session& session);

// One report for both runs.
Report joined(ProjectHeal project, Report workspace);

}  // namespace paths_align::run
