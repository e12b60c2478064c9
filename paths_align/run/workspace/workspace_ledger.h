#pragma once

#include <string>

#include "run/ledger.h"
#include "run/workspace/session.h"

// A workspace's runs have two places: the workspace, and the root for its `also` files.
namespace paths_align::run {

commit::StateFolder state_folder_of(const Session& session);
// It trusts a journal only with the files that the session could select.
Ledger ledger_of(const Session& session, commit::StateFolder& folder);

std::string key_of(const plan::FileRef& file);

}  // namespace paths_align::run
