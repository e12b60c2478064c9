#pragma once

#include <string_view>

#include "store/text/document.h"

namespace paths_align::store::xml {

// A scalar's style is the quotation mark of an attribute, or one of these.
inline constexpr char kText = 't';
inline constexpr char kCdata = 'c';
inline constexpr char kAddress = 'a';  // after SYSTEM or PUBLIC, where there are no escapes

// Visits each attribute, run of text and CDATA section, and the values of entities. Its path is the
// names of the elements around it, and then the attribute's. Throws store::Error if Expat refuses
// the text. No entity is expanded, and nothing outside the file is read.
void read_pieces(std::string_view source, const text::ScalarVisitor& visit);

// The text between two offsets, with its character references resolved.
text::Value unescaped(std::string_view source, std::size_t begin, std::size_t end);

}  // namespace paths_align::store::xml
