#pragma once

#include <chrono>
#include <functional>

#include "paths_align/paths_align.h"

// What every run needs, whether or not it has a workspace.
namespace paths_align::run {

// How long a run waits for another to release a state folder.
inline constexpr std::chrono::seconds kLockPatience{60};

unsigned jobs_for(const Options& options);
// Throws Failure once the caller has asked the run to stop.
void check_cancelled(const Options& options);

// Something that was not looked at: a warning, or under --check a problem.
void add_unverified(Report& report, const Options& options, Report::Problem problem);
// Does that for the placeholders that the report has counted.
void warn_of_placeholders(Report& report, const Options& options);

// Calls `body` with an empty report. Whatever is thrown becomes a problem.
Report run_guarded(const Options& options, const std::function<void(Report&)>& body);
// Sorts each list by path, merges what it has twice, and counts the replacements.
void put_in_order(Report& report);

}  // namespace paths_align::run
