#pragma once

#include <cstddef>
#include <string_view>

// Searches that pass over every byte of a log, and so use the widest vectors that the CPU has.
// Neither needs padding.
namespace paths_align::store::json {

// Whether each backslash that is not itself escaped begins an escape that JSON has.
bool has_valid_escapes(std::string_view text);

// The offset of the first quote that follows `ending`, or the text's size.
std::size_t find_quote_after(std::string_view text, std::string_view ending);

}  // namespace paths_align::store::json
