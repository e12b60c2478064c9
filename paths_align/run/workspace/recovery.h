#pragma once

#include <functional>
#include <string>

#include "commit/state_folder.h"
#include "drift/memory.h"
#include "run/workspace/session.h"

// How a run comes by the workspace's state: locked, with no run left half done, and checked.
namespace paths_align::run {

struct State {
  commit::StateFolder& folder;
  std::string memory_text;
  drift::Memory memory;
  bool finished_a_run = false;
  bool finished_an_undo = false;
};

// A dry run takes no lock, and reports an interrupted run as a problem.
void with_state(Session& session, const std::function<void(State&)>& body);

// Takes back a run, or goes on doing so, and reports it.
void undo_run(const Session& session, commit::StateFolder& folder, commit::RunNumber run,
              commit::Phase phase);

}  // namespace paths_align::run
