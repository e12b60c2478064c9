#include "store/json/rewriter.h"

#include <span>

#include "match/ascii.h"
#include "match/path.h"
#include "store/encoding.h"
#include "store/faults.h"
#include "store/json/fields/field_cursor.h"
#include "store/json/fields/records.h"
#include "store/json/line_reader.h"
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

std::optional<SyntaxError> Rewriter::visit_if_valid(std::string_view record,
                                                    const PathVisitor& visit) {
  std::vector<std::string> held;
  const PathVisitor hold = [&held](std::string_view path) { held.emplace_back(path); };
  find_routes(record, policy_.take, routes_);
  PathLister lister(record, policy_.skip_keys, routes_, hold);
  if (const auto error = parser_.scan(record, lister)) return error;
  for (const std::string& path : held) visit(path);
  return std::nullopt;
}

Outcome Rewriter::rewrite(std::string_view bytes, const match::Matcher& matcher, Sink* sink) {
  if (bytes.size() > kMaxDocumentSize) return {.problems = {too_large_fault()}};
  const Encoding encoding = Encoding::detect(bytes);
  const std::string_view body = bytes.substr(encoding.bom_size);
  Outcome outcome;
  edits_.reset(bytes);
  planner_.plan_document(body, encoding, matcher, {outcome, sink != nullptr ? &edits_ : nullptr});
  if (outcome.replacements == 0) return outcome;
  outcome.has_signed_reasoning =
      signatures_.finds_in(encoding.to_utf8(body, transcoded_), policy_.take);
  if (sink != nullptr) edits_.send(*sink);
  return outcome;
}

Outcome Rewriter::rewrite_text(std::string_view text, const match::Matcher& matcher,
                               std::string* output, std::span<const Scope> take) {
  if (output != nullptr) output->clear();
  if (text.size() > kMaxDocumentSize) return {.problems = {too_large_fault()}};
  Outcome outcome;
  edits_.reset(text);
  planner_.plan_text(text, take, matcher, {outcome, output != nullptr ? &edits_ : nullptr});
  if (outcome.replacements == 0) return outcome;
  outcome.has_signed_reasoning = signatures_.finds_in(text, take);
  if (output != nullptr) edits_.apply(*output);
  return outcome;
}

std::optional<Fault> Rewriter::visit_paths(std::string_view bytes, const PathVisitor& visit) {
  if (bytes.size() > kMaxDocumentSize) return too_large_fault();
  const Encoding encoding = Encoding::detect(bytes);
  if (!encoding.is_supported()) return unsupported_encoding_fault(encoding);
  const std::string_view text = encoding.to_utf8(bytes.substr(encoding.bom_size), transcoded_);
  const std::optional<SyntaxError> error = visit_if_valid(text, visit);
  if (error) return syntax_fault(*error, text, encoding, 0);
  return std::nullopt;
}

void Rewriter::visit_paths_in_lines(const Source& source, const PathVisitor& visit) {
  LineReader reader(source);
  if (!reader.encoding().is_supported()) return;
  for (Lines lines = reader.next(lines_); !lines.bytes.empty(); lines = reader.next(lines_)) {
    while (!lines.bytes.empty()) {
      visit_if_valid(lines.encoding.line_to_utf8(lines.take(), transcoded_), visit);
    }
  }
}

void Rewriter::visit_paths_in_text(std::string_view text, const PathVisitor& visit,
                                   std::span<const Scope> take) {
  find_routes(text, take, routes_);
  if (match::begins_like_path(text)) {
    if (takes_everything(routes_)) visit(text);
  } else if (is_json_with_strings(text)) {
    PathLister lister(text, policy_.skip_keys, routes_, visit);
    scan_plainly(text, lister);
  }
}

}  // namespace paths_align::store::json
