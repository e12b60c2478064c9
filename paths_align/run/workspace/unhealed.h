#pragma once

#include "drift/alias.h"
#include "run/workspace/retries.h"
#include "run/workspace/survey.h"
#include "run/workspace/work.h"

namespace paths_align::run {

// A migration may find that the root has moved and is not healed yet, or may itself be that move.
// Returns its rules: the move as typed and, if OLD is in the root, as the files still spell it.
//
// Throws Failure if the heal to come would misread what the migration writes. Keeps the memory and
// the alias table's edit in step. Only `survey.found` need be filled.
match::Stage rules_for_migration(const Session& session, const drift::Alias& move,
                                 const Retries& retries, Survey& survey, Work& work);

}  // namespace paths_align::run
