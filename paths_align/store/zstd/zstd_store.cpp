#include <cstdint>
#include <string>

#include "store/input.h"
#include "store/json/rewriter.h"
#include "store/kinds.h"
#include "store/zstd/compressing_sink.h"

namespace paths_align::store::zstd {
namespace {

// Ends at a fault as if the file did, so that what precedes the fault is still looked at.
Source source_until_fault(Decompressor& plain, std::optional<Fault>& fault) {
  return [&plain, &fault](char* buffer, std::size_t size) -> std::size_t {
    try {
      return plain.read(buffer, size);
    } catch (const Error& error) {
      fault = error.fault();
      return 0;
    }
  };
}

class ZstdStore final : public Store {
 public:
  explicit ZstdStore(const Policy& policy) : rewriter_(policy) {}

  std::optional<Fault> list_paths(Input& input, const PathVisitor& visit) override {
    Decompressor plain(source_of(input));
    std::optional<Fault> fault;
    rewriter_.visit_paths_in_lines(source_until_fault(plain, fault), visit);
    return fault;
  }

  // Compressing is the costly part, so a first pass finds out whether anything changes.
  Outcome plan(Input& input, const match::Matcher& rules, Sink& sink) override {
    Decompressor first(source_of(input));
    std::optional<Fault> fault;
    Outcome outcome = rewriter_.rewrite_lines(source_until_fault(first, fault), rules, nullptr);
    if (fault) {
      // What follows the fault may hold an old path, but nothing can read it.
      if (outcome.replacements > 0) outcome = {.problems = {*fault}};
      if (outcome.problems.empty()) outcome.warnings.push_back(*fault);
      return outcome;
    }
    if (outcome.replacements == 0 || !sink.wants_content()) return outcome;

    Decompressor second(source_of(input));
    CompressingSink compressing(sink);
    std::uint64_t plain_size = 0;
    const auto source = [&](char* buffer, std::size_t size) {
      const std::size_t count = second.read(buffer, size);
      plain_size += count;
      return count;
    };
    outcome = rewriter_.rewrite_lines(source, rules, &compressing);
    compressing.finish(input, plain_size);
    return outcome;
  }

 private:
  json::Rewriter rewriter_;
};

}  // namespace

bool claims(Input& input) { return is_named(input, "*.jsonl.zst *.ndjson.zst"); }

std::unique_ptr<Store> make_store(const Policy& policy) {
  return std::make_unique<ZstdStore>(policy);
}

}  // namespace paths_align::store::zstd
