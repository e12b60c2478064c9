#pragma once

#include "cli/arguments.h"
#include "cli/console.h"

namespace paths_align::cli {

// Every problem and warning. Warnings with one cause say it once, and list their files.
void print_problems(Console& out, const Request& request, const Report& report);

}  // namespace paths_align::cli
