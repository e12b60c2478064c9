#include "store/json/rewriter.h"

#include <span>
#include <utility>

#include "match/ascii.h"
#include "match/path.h"
#include "store/encoding.h"
#include "store/faults.h"
#include "store/json/edit/record_planner.h"
#include "store/json/fields/field_cursor.h"
#include "store/json/fields/records.h"
#include "store/json/fields/signatures.h"
#include "store/json/line_reader.h"
#include "store/json/lines/lines_planner.h"
#include "store/json/parse/parser.h"
#include "store/json/syntax.h"
#include "store/json/uri/uri_object.h"
#include "store/json_string.h"

namespace paths_align::store::json {
namespace {

// Enough for the five characters of `file:`, even if each is an escape.
constexpr std::size_t kRawStartSize = 30;

bool may_be_json(std::string_view start) {
  const std::size_t first = match::skip_while(start, 0, is_json_space);
  // A backslash may be what is left of an escaped blank.
  return first == start.size() || match::is_one_of(start[first], "{[\\");
}

// Reports the strings and keys that begin like a path, in JSON inside strings too. A URI object
// is reported once, as its `file:` URI, and only if it names a file of this system.
class PathLister final : public JsonVisitor {
 public:
  PathLister(std::string_view document, std::span<const std::string> skip_keys,
             std::span<const Route> routes, const PathVisitor& visit, std::size_t nesting = 0)
      : skip_keys_(skip_keys), visit_(visit), nesting_(nesting), cursor_(skip_keys) {
    cursor_.reset(routes);
    uris_.reset(document);
  }

  void open(bool is_object) override {
    cursor_.open(is_object);
    uris_.open();
  }
  void close() override {
    cursor_.close();
    uris_.close();
  }

  void key(std::string_view raw) override {
    cursor_.key(raw);
    uris_.key(raw);
    if (cursor_.takes_key()) look_at(raw, kEverything);
  }

  void string(std::string_view raw) override {
    cursor_.value();
    const UriObject* const uri =
        cursor_.takes_value() ? uris_.object_at(cursor_.raw_key()) : nullptr;
    if (uri == nullptr) {
      look_at(raw, cursor_.routes_into_value());
    } else if (cursor_.raw_key() == "path" && !uri->is_elsewhere() && !uri->is_in_wsl()) {
      visit_(uri->file_uri());
    }
  }

  void scalar() override { cursor_.value(); }

 private:
  void look_at(std::string_view raw, std::span<const Route> routes) {
    if (routes.empty()) return;
    const std::string_view start = decode(raw.substr(0, kRawStartSize), decoded_);
    if (match::begins_like_path(start)) {
      if (takes_everything(routes)) visit_(decode(raw, decoded_));
    } else if (nesting_ < kMaxStringNesting && may_be_json(start)) {
      const std::string_view text = decode(raw, decoded_);
      if (!holds_json(text)) return;
      PathLister inner(text, skip_keys_, routes, visit_, nesting_ + 1);
      scan_plainly(text, inner);
    }
  }

  std::span<const std::string> skip_keys_;
  const PathVisitor& visit_;
  std::size_t nesting_;
  FieldCursor cursor_;
  UriObjectReader uris_;
  std::string decoded_;
};

}  // namespace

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
