#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "match/matcher.h"
#include "store/json/edit/edit_sink.h"
#include "store/json/edit/record_planner.h"
#include "store/json/fields/records.h"
#include "store/json/line_reader.h"
#include "store/store.h"

namespace paths_align::store::json {

// Plans one JSON Lines file at a time, in blocks of whole lines that several threads may share.
// The result does not depend on their number. Keeps its buffers for the next file.
class LinesPlanner {
 public:
  LinesPlanner(const Policy& policy, const SignatureSearch& signatures)
      : policy_(policy), signatures_(signatures), for_long_lines_(policy) {}

  // `sink` may be null, to count only.
  Outcome plan(const Source& source, const match::Matcher& rules, Sink* sink, unsigned threads);

 private:
  struct Block {
    LineBuffer buffer;
    Lines lines;
    EditList edits;
    Outcome outcome;
    RecordPlanner::PlannedLines planned;
  };

  void plan_block(Block& block, unsigned worker, const match::Matcher& rules, bool wants_edits);
  const Refusal* refusal_for(std::string_view line, const Encoding& encoding) const;

  const Policy& policy_;
  const SignatureSearch& signatures_;
  std::vector<Block> blocks_;
  std::vector<std::unique_ptr<RecordPlanner>> planners_;
  // A planner's buffers grow with the longest line that it has seen, so only this one sees those.
  RecordPlanner for_long_lines_;
  std::mutex long_lines_mutex_;
};

}  // namespace paths_align::store::json
