#pragma once

#include <cstddef>
#include <string_view>

// The searches that pass over every byte of a log. Neither needs padding.
namespace paths_align::store::json {

// The offset of the first `word`, which must not be empty, or the text's size.
std::size_t find_word(std::string_view text, std::string_view word);

}  // namespace paths_align::store::json
