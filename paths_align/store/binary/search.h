#pragma once

#include <functional>
#include <string_view>

#include "match/matcher.h"
#include "store/input.h"

namespace paths_align::store::binary {

// Whether the bytes spell a path that the rules would move, in UTF-8 or in UTF-16. Streams.
bool holds_old_path(Input& input, const match::Matcher& rules);
bool holds_old_path(std::string_view bytes, const match::Matcher& rules);
// The same test, made ready for many values that are in memory. `rules` must outlive it.
std::function<bool(std::string_view bytes)> old_path_test(const match::Matcher& rules);

}  // namespace paths_align::store::binary
