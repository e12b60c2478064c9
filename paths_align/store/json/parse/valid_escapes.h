#pragma once

#include <string_view>

namespace paths_align::store::json {

// Whether each backslash that is not itself escaped begins an escape that JSON has. Needs no
// padding.
bool has_valid_escapes(std::string_view text);

}  // namespace paths_align::store::json
