#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "match/matcher.h"
#include "store/json/lines/lines_planner.h"
#include "store/pieces.h"
#include "store/store.h"

namespace paths_align::store::json {

// Finds and splices the edits of one input at a time. Keeps its buffers: use one per thread.
class Rewriter {
 public:
  explicit Rewriter(Policy policy) : policy_(std::move(policy)) {}

  // `bytes` is a file as saved, followed by kPadding. `sink` may be null, to count only. A broken
  // file is a problem only if it may hold a match.
  Outcome rewrite(std::string_view bytes, const match::Matcher& matcher, Sink* sink);
  // JSON Lines, in memory bounded by the longest line. With several threads, any of them may call
  // `source` and `sink`, each one call at a time.
  Outcome rewrite_lines(const Source& source, const match::Matcher& matcher, Sink* sink,
                        unsigned threads = 1) {
    return lines_planner_.plan(source, matcher, sink, threads);
  }
  // Plain UTF-8 text, such as a database value, treated like one decoded string. Needs no padding.
  // `take` stands in for the policy's, with this text as the record.
  Outcome rewrite_text(std::string_view text, const match::Matcher& matcher, std::string* output,
                       std::span<const Scope> take = {});

  // The text that this leaves, changed or not.
  std::string rewritten(std::string_view text, const match::Matcher& matcher) {
    std::string output;
    return rewrite_text(text, matcher, &output).replacements > 0 ? output : std::string(text);
  }

  // Visit each string and key that begins like an absolute path or a `file:` URI, also in nested
  // JSON, as far as the policy takes them. Damaged lines are passed over.
  std::optional<Fault> visit_paths(std::string_view bytes, const PathVisitor& visit);
  void visit_paths_in_lines(const Source& source, const PathVisitor& visit);
  void visit_paths_in_text(std::string_view text, const PathVisitor& visit,
                           std::span<const Scope> take = {});

 private:
  // Nothing is visited until all of the record has been found valid.
  std::optional<SyntaxError> visit_if_valid(std::string_view record, const PathVisitor& visit);

  Policy policy_;
  Parser parser_;
  SignatureSearch signatures_{policy_};
  RecordPlanner planner_{policy_};
  LinesPlanner lines_planner_{policy_, signatures_};
  EditList edits_;
  std::vector<Route> routes_;
  std::string transcoded_;
  LineBuffer lines_;
};

}  // namespace paths_align::store::json
