#pragma once

#include <string>
#include <string_view>

#include "match/finding.h"
#include "store/outcome.h"

namespace paths_align::store {

// A finding in a decoded text, as a preview shows it. The caller adds the pointer and the line.
Change describe(std::string_view text, const match::Finding& finding);

// The message for a path that is left.
std::string describe_left(std::string_view text, const match::Finding& finding,
                          std::string_view why);

}  // namespace paths_align::store
