#pragma once

#include <string>
#include <vector>

#include "commit/transaction.h"
#include "run/work.h"

// The one pipeline that every run passes through: files, plan, commit, report.
namespace paths_align::run {

// Throws Failure if a rule in the report cannot be written as text.
void require_unicode(const Report& report);

// Returns the text of the memory that the run leaves.
std::string rewrite(const Session& session, commit::StateFolder& state, Work& work);
// The same, within a transaction that the caller has opened.
std::string rewrite(const Session& session, commit::StateFolder& state, Work& work,
                    commit::Transaction& transaction);

}  // namespace paths_align::run
