#pragma once

#include "cli/arguments.h"
#include "cli/console.h"

// A report, in words.
namespace paths_align::cli {

void print_summary(Console& out, const Request& request, const Report& report);
// Workflow commands that make GitHub Actions mark each stale file.
void print_annotations(Console& out, const Report& report);

// What --diff, --near-misses and --stat ask for. It comes before the summary.
void print_listing(Console& out, const Request& request, const Report& report);

// Every problem and warning. Warnings with one cause say it once, and list their files.
void print_problems(Console& out, const Request& request, const Report& report);

// After a --check that found stale paths: the command that makes the changes it previewed.
void print_remedy(Console& out, const Request& request);

// The parts of a report that come from profiles, in words.

// The renamed folder, and a line for each application.
void print_moved_state(Console& out, const Request& request, const Report& report);
// Those with one remedy stand together, above it.
void print_leftovers(Console& out, const Report& report);
void print_tracked(Console& out, const Request& request, const Report& report);
void print_outside(Console& out, const Request& request, const Report& report);
// The `cd` if the user's shell needs one, where the run searched, and whether anything is left.
void print_ending(Console& out, const Report& report);
void print_kept(Console& out, const Report& report);
void print_profiles(Console& out, const Report& report);

}  // namespace paths_align::cli
