#include "store/json/json_store.h"

#include <algorithm>
#include <cstdint>
#include <string>

#include "store/encoding.h"
#include "store/json/rewriter.h"
#include "store/json/syntax.h"
#include "support/text.h"

namespace paths_align::store::json {
namespace {

Fault size_fault() {
  return {ProblemKind::limit,
          "it is larger than 1 GiB, the limit for one document. Split it, save it as JSON Lines "
          "(*.jsonl), or pass it over with --exclude"};
}

class DocumentStore final : public Store {
 public:
  explicit DocumentStore(const Policy& policy) : rewriter_(policy) {}

  std::optional<Fault> list_paths(Input& input, const PathVisitor& visit) override {
    if (input.status().size > kMaxDocumentSize) return size_fault();
    return rewriter_.visit_paths(input.bytes(), visit);
  }

  Outcome plan(Input& input, const match::Matcher& rules, Sink& sink) override {
    if (input.status().size > kMaxDocumentSize) return {.problems = {size_fault()}};
    return rewriter_.rewrite(input.bytes(), rules, sink.wants_content() ? &sink : nullptr);
  }

 private:
  Rewriter rewriter_;
};

class LinesStore final : public Store {
 public:
  explicit LinesStore(const Policy& policy) : rewriter_(policy) {}

  std::optional<Fault> list_paths(Input& input, const PathVisitor& visit) override {
    rewriter_.visit_paths_in_lines(source_of(input), visit);
    return std::nullopt;
  }

  Outcome plan(Input& input, const match::Matcher& rules, Sink& sink) override {
    // Starting a thread pays only if it gets several blocks.
    constexpr std::uint64_t kBytesPerThread = 2 << 20;
    const auto spare = static_cast<unsigned>(
        std::min<std::uint64_t>(input.spare_threads(), input.status().size / kBytesPerThread));
    return rewriter_.rewrite_lines(source_of(input), rules, sink.wants_content() ? &sink : nullptr,
                                   1 + spare);
  }

 private:
  Rewriter rewriter_;
};

}  // namespace

bool starts_like_json(std::string_view head) {
  constexpr std::size_t kEnough = 8192;
  std::string buffer;
  return opens_with_string(text_of_file(head.substr(0, kEnough), buffer));
}

bool is_document(std::string_view bytes) {
  std::string buffer;
  JsonVisitor nobody;
  return !scan_plainly(text_of_file(bytes, buffer), nobody);
}

std::unique_ptr<Store> make_document_store(const Policy& policy) {
  return std::make_unique<DocumentStore>(policy);
}

bool claims_lines(Input& input) {
  return ends_with_ignoring_case(input.name(), ".jsonl") ||
         ends_with_ignoring_case(input.name(), ".ndjson");
}

std::unique_ptr<Store> make_lines_store(const Policy& policy) {
  return std::make_unique<LinesStore>(policy);
}

}  // namespace paths_align::store::json
