#include "store/zstd/zstd_store.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include "store/json/rewriter.h"
#include "store/names.h"
#include "store/zstd/stream.h"

namespace paths_align::store::zstd {
namespace {

Decompressor decompressor_of(Input& input) {
  return Decompressor([&input, offset = std::uint64_t{0}](char* buffer, std::size_t size) mutable {
    const std::size_t count = input.read(offset, buffer, size);
    offset += count;
    return count;
  });
}

// Ends at a fault as if the file did, so that what precedes the fault is still looked at.
json::Source source_until_fault(Decompressor& plain, std::optional<Fault>& fault) {
  return [&plain, &fault](char* buffer, std::size_t size) -> std::size_t {
    try {
      return plain.read(buffer, size);
    } catch (const Error& error) {
      fault = {error.kind(), error.what()};
      return 0;
    }
  };
}

// No byte of a compressed file survives a change, so all of the new one replaces all of the old.
class CompressingSink final : public Sink {
 public:
  explicit CompressingSink(Sink& file)
      : file_(file), compressor_([&file](std::string_view piece) { file.replace({}, piece); }) {}

  bool wants_content() const override { return true; }
  void keep(std::string_view bytes) override { replace(bytes, bytes); }
  void replace(std::string_view before, std::string_view after) override {
    passed_ += before.size();
    compressor_.add(after);
  }
  void record_edits(std::string_view /*piece*/) override {}

  void finish(Input& input, std::uint64_t plain_size) {
    std::string buffer(std::size_t{1} << 16, '\0');
    if (passed_ < plain_size) keep_the_rest(input, buffer);
    compressor_.finish();
    for (std::uint64_t offset = 0; offset < input.status().size;) {
      const std::size_t count = input.read(offset, buffer.data(), buffer.size());
      if (count == 0) break;
      file_.replace({buffer.data(), count}, {});
      offset += count;
    }
  }

 private:
  // A store need not pass on what follows its last change.
  void keep_the_rest(Input& input, std::string& buffer) {
    Decompressor plain = decompressor_of(input);
    while (const std::size_t count = plain.read(buffer.data(), buffer.size())) {
      const auto skipped = static_cast<std::size_t>(std::min<std::uint64_t>(passed_, count));
      passed_ -= skipped;
      compressor_.add({buffer.data() + skipped, count - skipped});
    }
  }

  Sink& file_;
  Compressor compressor_;
  std::uint64_t passed_ = 0;  // of the old plain bytes
};

class ZstdStore final : public Store {
 public:
  explicit ZstdStore(const Policy& policy) : rewriter_(policy) {}

  std::optional<Fault> list_paths(Input& input, const PathVisitor& visit) override {
    Decompressor plain = decompressor_of(input);
    std::optional<Fault> fault;
    rewriter_.visit_paths_in_lines(source_until_fault(plain, fault), visit);
    return fault;
  }

  // Compressing is the costly part, so a first pass finds out whether anything changes.
  Outcome plan(Input& input, const match::Matcher& rules, Sink& sink) override {
    Decompressor first = decompressor_of(input);
    std::optional<Fault> fault;
    Outcome outcome = rewriter_.rewrite_lines(source_until_fault(first, fault), rules, nullptr);
    if (fault) {
      // What follows the fault may hold an old path, but nothing can read it.
      if (outcome.replacements > 0) outcome = {.problems = {*fault}};
      if (outcome.problems.empty()) outcome.warnings.push_back(*fault);
      return outcome;
    }
    if (outcome.replacements == 0 || !sink.wants_content()) return outcome;

    Decompressor second = decompressor_of(input);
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

bool claims(Input& input) { return is_named(input, {"*.jsonl.zst", "*.ndjson.zst"}); }

std::unique_ptr<Store> make_store(const Policy& policy) {
  return std::make_unique<ZstdStore>(policy);
}

}  // namespace paths_align::store::zstd
