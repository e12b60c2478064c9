#pragma once

#include "cli/arguments.h"
#include "cli/console.h"

// A report, in words.
namespace paths_align::cli {

void print_summary(Console& out, const Request& request, const Report& report);
// Workflow commands that make GitHub Actions mark each stale file.
void print_annotations(Console& out, const Report& report);

}  // namespace paths_align::cli
