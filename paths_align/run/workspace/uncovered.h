#pragma once

#include "match/path.h"
#include "run/workspace/session.h"

namespace paths_align::run {

// After a heal that follows a move of the root: looks in the usual places that the selection does
// not cover, and lists as leftovers those that still name `old_root`.
void name_uncovered_files(const Session& session, const match::Path& old_root);

// For a run that found no file to read. An empty workspace is no news when an application starts.
void explain_empty_selection(const Session& session, bool even_if_empty);

}  // namespace paths_align::run
