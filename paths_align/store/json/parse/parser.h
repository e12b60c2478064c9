#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string_view>

#include "store/encoding.h"
#include "store/json/syntax.h"
#include "store/outcome.h"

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

// `line` is the number of a JSON Lines line, or 0 for a whole file.
Fault syntax_fault(const SyntaxError& error, std::string_view text, const Encoding& encoding,
                   std::uint64_t line);

// Whether each backslash that is not itself escaped begins an escape that JSON has. Needs no
// padding.
bool has_valid_escapes(std::string_view text);

}  // namespace paths_align::store::json
