// The input is three lines and a document: OLD, NEW, and letters that choose options.
#include <cstddef>
#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "fuzz/require.h"
#include "store/json/harness.h"
#include "store/json/parse/parser.h"

namespace paths_align {
namespace {

std::string_view take_line(std::string_view& input) {
  const std::string_view line = input.substr(0, input.find('\n'));
  input.remove_prefix(std::min(line.size() + 1, input.size()));
  return line;
}

// Writes down a scan, with or without the text of its strings.
struct Transcript final : store::json::JsonVisitor {
  void open(bool is_object) override { shape += is_object ? '{' : '['; }
  void close() override { shape += ')'; }
  void key(std::string_view raw) override { add('k', raw); }
  void string(std::string_view raw) override { add('s', raw); }
  void scalar() override { shape += '0'; }
  void add(char kind, std::string_view raw) {
    shape += kind;
    strings.emplace_back(raw);
  }

  std::string shape;
  std::vector<std::string> strings;
};

// The shape of a valid UTF-8 document, on which both scanners must agree.
std::optional<std::string> shape_of(const std::string& text) {
  static store::json::Parser parser;
  Transcript fast;
  Transcript plain;
  const bool valid = !parser.scan(harness::Padded(text).view(), fast);
  const bool plainly_valid =
      !store::json::scan_plainly(text, plain) && store::find_invalid_utf8(text) == text.size();
  require(valid == plainly_valid, "both scanners give one verdict");
  if (!valid) return std::nullopt;
  require(fast.shape == plain.shape && fast.strings == plain.strings, "both scanners see the same");
  return fast.shape;
}

// nlohmann/json skips a BOM and stops at a NUL, and sets no limit to nesting.
bool is_standard_json(const std::string& text) {
  return !text.starts_with('\xEF') && text.find('\0') == std::string::npos &&
         text.size() < 2 * store::json::kMaxDepth && nlohmann::json::accept(text);
}

// They live on, as they do in a real run, so that what one input leaves behind meets the next.
store::json::Rewriter& rewriter_with(bool changes, bool quotes, bool history, bool filter) {
  static std::map<std::tuple<bool, bool, bool, bool>, store::json::Rewriter> rewriters;
  const store::Policy settings{.skip_keys = {"thinking"},
                               .collect_changes = changes,
                               .quote_commands = quotes,
                               .is_history = history,
                               .use_filter = filter};
  return rewriters.try_emplace({changes, quotes, history, filter}, settings).first->second;
}

void check(std::string_view options, const std::string& input, const match::Matcher& matcher) {
  const auto has = [options](char letter) { return options.find(letter) != options.npos; };
  using harness::Format;
  const Format format = has('l') ? Format::lines : has('t') ? Format::text : Format::document;
  const auto run = [&](const std::string& bytes, bool use_filter = true) {
    return harness::run(rewriter_with(has('d'), has('q'), !has('p'), use_filter), format, bytes,
                        matcher, 61);
  };

  const harness::Result first = run(input);
  require((first.outcome.replacements > 0) == (first.bytes != input), "replacements are changes");
  if (!has('s')) require(run(first.bytes).bytes == first.bytes, "a second run changes nothing");

  const std::optional<std::string> shape = shape_of(input);
  if (shape && !has('l')) require(shape_of(first.bytes) == shape, "the structure stays");
  if (is_standard_json(input)) require(shape.has_value(), "standard JSON is accepted");

  const harness::Result unfiltered = run(input, false);
  require(unfiltered.bytes == first.bytes &&
              unfiltered.outcome.near_misses == first.outcome.near_misses &&
              unfiltered.outcome.problems.size() == first.outcome.problems.size() &&
              unfiltered.outcome.warnings.size() == first.outcome.warnings.size(),
          "the filter changes no result");

  store::json::Rewriter& reader = rewriter_with(false, false, true, true);
  const harness::Padded padded(input);
  reader.visit_paths(padded.view(), [](std::string_view text) { match::whole_path(text); });
}

}  // namespace
}  // namespace paths_align

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace paths_align;
  std::string_view input(reinterpret_cast<const char*>(data), size);
  const auto from = match::Path::parse(take_line(input));
  const auto to = match::Path::parse(take_line(input));
  const std::string_view options = take_line(input);
  if (!from || !to || from->text() == "/") return 0;

  std::vector<match::Stage> stages = {{{*from, *to, std::nullopt}}};
  if (options.find('n') != options.npos) stages[0][0].next_names = {"src", "x"};
  if (options.find('s') != options.npos) stages.push_back({{to->joined("x"), *from, std::nullopt}});
  check(options, std::string(input), match::Matcher(std::move(stages)));
  return 0;
}
