#pragma once

#include <string>
#include <string_view>

#include "match/finding.h"
#include "store/outcome.h"

namespace paths_align::store {

// These two cut a text to so many characters of strict UTF-8, and mark the cut.
std::string first_characters(std::string_view text, std::size_t count);
std::string last_characters(std::string_view text, std::size_t count);

// A finding in a decoded text, as a preview shows it. The caller adds the pointer and the line.
Change describe(std::string_view text, const match::Finding& finding);

// The message for a path that is left.
std::string describe_left(std::string_view text, const match::Finding& finding,
                          std::string_view why);

}  // namespace paths_align::store
