#pragma once

#include "run/workspace/session.h"

// Anyone can commit a configuration, or a link, that puts the workspace outside the root. That is
// no reason to write there, so the folder must speak for itself. Only --workspace is the user's
// word. The checks throw Failure.
namespace paths_align::run {

// By its name, or through a link.
bool lies_outside_root(const Session& session);
// A folder outside the root must be a workspace already, and must not hold the root.
void require_own_evidence(const Session& session);
// Such a workspace follows this root only if the root that it knew, `was`, is gone.
void require_root_gone(const Session& session, const match::Path& was);

}  // namespace paths_align::run
