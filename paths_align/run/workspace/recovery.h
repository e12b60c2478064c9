#pragma once

#include <functional>
#include <string>

#include "commit/state_folder.h"
#include "drift/memory.h"
#include "run/ledger.h"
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

// Anyone can commit a configuration, or a link, that puts the workspace outside the root. That is
// no reason to write there, so the folder must speak for itself. Only --workspace is the user's
// word. The checks throw Failure.

// By its name, or through a link.
bool lies_outside_root(const Session& session);
// A folder outside the root must be a workspace already, and must not hold the root.
void require_own_evidence(const Session& session);
// Such a workspace follows this root only if the root that it knew, `was`, is gone.
void require_root_gone(const Session& session, const match::Path& was);

// A workspace's runs have two places: the workspace, and the root for its `also` files.

commit::StateFolder state_folder_of(const Session& session);
// It trusts a journal only with the files that the session could select.
Ledger ledger_of(const Session& session, commit::StateFolder& folder);

std::string key_of(const plan::FileRef& file);

}  // namespace paths_align::run
