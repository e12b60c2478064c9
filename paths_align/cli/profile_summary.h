#pragma once

#include "cli/arguments.h"
#include "cli/console.h"

// The parts of a report that come from profiles, in words.
namespace paths_align::cli {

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
