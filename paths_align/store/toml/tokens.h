#pragma once

#include <string_view>

#include "store/text/document.h"

namespace paths_align::store::toml {

// Visits each key and string where it is written. A scalar's style is its quotation mark.
//
// toml++ cannot do this: a key is written again in every header and dotted key below it, and toml++
// keeps only the first place. This reader is safe on any text, but judges none.
void read_tokens(std::string_view source, const text::ScalarVisitor& visit);

// Throws store::Error, with the place and the cause, unless toml++ can read the text.
void require_valid(std::string_view source);

}  // namespace paths_align::store::toml
