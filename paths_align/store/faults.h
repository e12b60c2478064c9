#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "match/finding.h"
#include "match/matcher.h"
#include "store/encoding.h"
#include "store/outcome.h"

// What to tell the user about input that cannot be read, and whether to tell at all.
namespace paths_align::store {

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

Fault unsupported_encoding_fault(const Encoding& encoding);
// `position` is that of the first byte that is not UTF-8.
Fault code_page_fault(const std::string& position);
Fault too_large_fault(const std::string& what = "the document");

// Whether another fault may be listed. The first that may not is replaced by a note that says so:
// a huge log must not fill memory with messages.
bool has_room(std::vector<Fault>& faults, ProblemKind kind);

// Whether text that is not valid JSON, or not UTF-8, may hold an old path in any spelling.
bool may_hold_old_path(std::string_view text, const match::Matcher& matcher);

// These two cut a text to so many characters of strict UTF-8, and mark the cut.
std::string first_characters(std::string_view text, std::size_t count);
std::string last_characters(std::string_view text, std::size_t count);

// A finding in a decoded text, as a preview shows it. The caller adds the pointer and the line.
Change describe(std::string_view text, const match::Finding& finding);

// The message for a path that is left.
std::string describe_left(std::string_view text, const match::Finding& finding,
                          std::string_view why);

}  // namespace paths_align::store
