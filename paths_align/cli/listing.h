#pragma once

#include "cli/arguments.h"
#include "cli/console.h"

namespace paths_align::cli {

// What --diff, --near-misses and --stat ask for. It comes before the summary.
void print_listing(Console& out, const Request& request, const Report& report);

}  // namespace paths_align::cli
