#pragma once

#include "cli/arguments.h"
#include "cli/console.h"

namespace paths_align::cli {

// After a --check that found stale paths: the command that makes the changes it previewed.
void print_remedy(Console& out, const Request& request);

}  // namespace paths_align::cli
