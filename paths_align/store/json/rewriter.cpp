#include "store/json/rewriter.h"

#include <utility>

#include "store/encoding.h"
#include "store/faults.h"
#include "store/json/edit/record_planner.h"
#include "store/json/fields/path_lister.h"
#include "store/json/fields/records.h"
#include "store/json/fields/signatures.h"
#include "store/json/line_reader.h"
#include "store/json/lines/lines_planner.h"
#include "store/json/parse/parser.h"

namespace paths_align::store::json {

struct Rewriter::Impl {
  explicit Impl(Policy given) : policy(std::move(given)) {}

  // Nothing is visited until all of the record has been found valid.
  std::optional<SyntaxError> visit_if_valid(std::string_view record, const PathVisitor& visit) {
    held_paths.clear();
    held_ends.clear();
    const PathVisitor hold = [this](std::string_view path) {
      held_ends.push_back(held_paths.append(path).size());
    };
    find_routes(record, policy.take, routes);
    PathLister lister(record, policy.skip_keys, routes, hold);
    if (const auto error = parser.scan(record, lister)) return error;
    std::size_t begin = 0;
    for (const std::size_t end : held_ends) {
      visit(std::string_view(held_paths).substr(begin, end - begin));
      begin = end;
    }
    return std::nullopt;
  }

  Policy policy;
  Parser parser;
  SignatureSearch signatures{policy};
  RecordPlanner planner{policy};
  LinesPlanner lines_planner{policy, signatures};
  EditList edits;
  std::vector<Route> routes;
  std::string transcoded;
  LineBuffer lines;
  std::string held_paths;
  std::vector<std::size_t> held_ends;
};

Rewriter::Rewriter(Policy policy) : impl_(std::make_unique<Impl>(std::move(policy))) {}

Rewriter::~Rewriter() = default;

Outcome Rewriter::rewrite(std::string_view bytes, const match::Matcher& matcher, Sink* sink) {
  if (bytes.size() > kMaxDocumentSize) return {.problems = {too_large_fault()}};
  const Encoding encoding = Encoding::detect(bytes);
  const std::string_view body = bytes.substr(encoding.bom_size);
  Outcome outcome;
  impl_->edits.reset(bytes);
  impl_->planner.plan_document(body, encoding, matcher,
                               {outcome, sink != nullptr ? &impl_->edits : nullptr});
  if (outcome.replacements == 0) return outcome;
  outcome.has_signed_reasoning =
      impl_->signatures.finds_in(encoding.to_utf8(body, impl_->transcoded), impl_->policy.take);
  if (sink != nullptr) impl_->edits.send(*sink);
  return outcome;
}

Outcome Rewriter::rewrite_lines(const Source& source, const match::Matcher& matcher, Sink* sink,
                                unsigned threads) {
  return impl_->lines_planner.plan(source, matcher, sink, threads);
}

Outcome Rewriter::rewrite_text(std::string_view text, const match::Matcher& matcher,
                               std::string* output, std::span<const Scope> take) {
  if (output != nullptr) output->clear();
  if (text.size() > kMaxDocumentSize) return {.problems = {too_large_fault()}};
  Outcome outcome;
  impl_->edits.reset(text);
  impl_->planner.plan_text(text, take, matcher,
                           {outcome, output != nullptr ? &impl_->edits : nullptr});
  if (outcome.replacements == 0) return outcome;
  outcome.has_signed_reasoning = impl_->signatures.finds_in(text, take);
  if (output != nullptr) impl_->edits.apply(*output);
  return outcome;
}

std::optional<Fault> Rewriter::visit_paths(std::string_view bytes, const PathVisitor& visit) {
  if (bytes.size() > kMaxDocumentSize) return too_large_fault();
  const Encoding encoding = Encoding::detect(bytes);
  if (!encoding.is_supported()) return unsupported_encoding_fault(encoding);
  const std::string_view text =
      encoding.to_utf8(bytes.substr(encoding.bom_size), impl_->transcoded);
  const std::optional<SyntaxError> error = impl_->visit_if_valid(text, visit);
  if (error) return syntax_fault(*error, text, encoding, 0);
  return std::nullopt;
}

void Rewriter::visit_paths_in_lines(const Source& source, const PathVisitor& visit) {
  LineReader reader(source);
  if (!reader.encoding().is_supported()) return;
  for (Lines lines = reader.next(impl_->lines); !lines.bytes.empty();
       lines = reader.next(impl_->lines)) {
    while (!lines.bytes.empty()) {
      impl_->visit_if_valid(lines.encoding.line_to_utf8(lines.take(), impl_->transcoded), visit);
    }
  }
}

void Rewriter::visit_paths_in_text(std::string_view text, const PathVisitor& visit,
                                   std::span<const Scope> take) {
  find_routes(text, take, impl_->routes);
  if (match::begins_like_path(text)) {
    if (takes_everything(impl_->routes)) visit(text);
  } else if (is_json_with_strings(text)) {
    PathLister lister(text, impl_->policy.skip_keys, impl_->routes, visit);
    scan_plainly(text, lister);
  }
}

}  // namespace paths_align::store::json
