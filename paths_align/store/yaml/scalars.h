#pragma once

#include <string_view>

#include "store/text/document.h"

namespace paths_align::store::yaml {

// A scalar's style is its quotation mark, or one of these.
inline constexpr char kPlain = 'p';
inline constexpr char kPlainInFlow = 'f';  // inside `[ ]` or `{ }`
inline constexpr char kBlock = '|';

// Visits each scalar as LibYAML reads it. Throws store::Error if the text is broken.
void read_scalars(std::string_view source, const text::ScalarVisitor& visit);

}  // namespace paths_align::store::yaml
