#pragma once

#include <string_view>

namespace paths_align::store::toml {

// Throws store::Error, with the place and the cause, unless toml++ can read the text.
void require_valid(std::string_view source);

}  // namespace paths_align::store::toml
