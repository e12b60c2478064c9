#pragma once

#include <span>
#include <string_view>

#include "match/finding.h"

namespace paths_align::match {

enum class Quoting : unsigned char { not_needed, added, unsafe };

// Adds to a command's findings the quotes that its new paths need in order to stay whole words.
//
// A path is never broken up by a quote, although a shell would allow that: the next move would not
// find it. One that was stored with backslash escapes keeps them, and gets no quotes. After
// `unsafe`, the findings are not to be applied.
Quoting quote_paths(std::string_view command, std::span<Finding> findings);

}  // namespace paths_align::match
