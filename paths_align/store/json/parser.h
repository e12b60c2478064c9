#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

#include "store/json/syntax.h"

namespace paths_align::store::json {

// Validates a document and yields its raw spans.
//
// simdjson does the work. Where it gives up (a comment, a trailing comma, a real fault), the plain
// scanner carries on from the same place, and has the last word. Keeps its buffers.
class Parser {
 public:
  Parser();
  ~Parser();

  // `text` is followed by kPadding. The visitor may have seen a part of a document that then fails.
  std::optional<SyntaxError> scan(std::string_view text, JsonVisitor& visitor);

 private:
  struct Index;
  std::unique_ptr<Index> index_;
};

// The offset of the first byte that is not strict UTF-8, or the text's size.
std::size_t find_invalid_utf8(std::string_view text);

}  // namespace paths_align::store::json
