#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "match/matcher.h"
#include "store/json/edit/edit_sink.h"
#include "store/json/edit/editor.h"
#include "store/json/index/indexed_line.h"
#include "store/json/line_reader.h"
#include "store/json/parse/parser.h"
#include "store/outcome.h"
#include "store/policy.h"

namespace paths_align::store::json {

// Takes records as they are saved to the Editor, and reports those that are broken. Keeps its
// buffers: use one per thread.
class RecordPlanner {
 public:
  // Where the results go. They are added to what is there.
  struct Target {
    Outcome& outcome;
    EditList* edits;  // null to count only
  };

  struct PlannedLines {
    std::string_view first_changed;  // empty if none changes
    std::uint64_t next_number;       // of the line after the last
  };

  explicit RecordPlanner(const Policy& policy) : policy_(policy), editor_(policy, parser_) {}

  // `bytes` is a file less its BOM, followed by kPadding.
  void plan_document(std::string_view bytes, const Encoding& encoding, const match::Matcher& rules,
                     Target target);
  PlannedLines plan_lines(Lines lines, const match::Matcher& rules, Target target);
  // `text` is like one decoded string, and needs no padding.
  void plan_text(std::string_view text, std::span<const Scope> take, const match::Matcher& rules,
                 Target target);

 private:
  struct Saved {
    std::string_view bytes;
    Encoding encoding;
    std::uint64_t line;           // 0 for a document
    std::size_t first_candidate;  // npos if the filter has yet to look
  };

  std::size_t find_candidate(std::string_view text, const match::Matcher& rules) const;
  // Returns false, with nothing done, if the line needs plan().
  bool plan_indexed(const Saved& record, const match::Matcher& rules, Target target);
  void plan(Saved record, const match::Matcher& rules, Target target);
  void report_line(SyntaxError error, std::string_view text, const Saved& record, Outcome& outcome);

  const Policy& policy_;
  Parser parser_;
  Editor editor_;
  IndexedLine indexed_;
  // In the last block. If they are rare, the filter alone is quicker than an index of every line.
  bool are_hits_common_ = true;
  std::string transcoded_;
};

}  // namespace paths_align::store::json
