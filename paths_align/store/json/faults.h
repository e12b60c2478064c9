#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "match/matcher.h"
#include "store/json/encoding.h"
#include "store/json/rewriter.h"
#include "store/json/syntax.h"

// What to tell the user about input that cannot be read, and whether to tell at all.
namespace paths_align::store::json {

// Words for offsets in a text, given in rising order. Columns count characters.
class Positions {
 public:
  Positions(std::string_view text, std::uint64_t first_line) : text_(text), line_(first_line) {}

  std::string describe(std::size_t offset);

 private:
  std::string_view text_;
  std::size_t at_ = 0;
  std::uint64_t line_;
  std::uint64_t column_ = 1;
};

// `line` is the number of a JSON Lines line, or 0 for a whole file.
Fault syntax_fault(const SyntaxError& error, std::string_view text, const Encoding& encoding,
                   std::uint64_t line);
Fault unsupported_encoding_fault(const Encoding& encoding);
Fault too_large_fault(std::uint64_t line);

// Whether another fault may be listed. The first that may not is replaced by a note that says so:
// a huge log must not fill memory with messages.
bool has_room(std::vector<Fault>& faults, ProblemKind kind);

// Whether text that is not valid JSON, or not UTF-8, may hold an old path in any spelling.
bool may_hold_old_path(std::string_view text, const match::Matcher& matcher);

}  // namespace paths_align::store::json
