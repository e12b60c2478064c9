#include "store/json/rewriter.h"

#include <algorithm>
#include <utility>

#include "match/byte_search.h"
#include "store/json/editor.h"
#include "store/json/encoding.h"
#include "store/json/faults.h"
#include "store/json/line_reader.h"
#include "store/json/parser.h"
#include "store/json/records.h"
#include "store/json/visitors.h"

namespace paths_align::store::json {
namespace {

constexpr std::string_view kBom = "\xEF\xBB\xBF";

std::string_view without_line_end(std::string_view line) {
  while (line.ends_with('\n') || line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

// Removes the lines that end before `offset`, and counts them.
std::uint64_t skip_lines(std::string_view& block, std::size_t offset) {
  std::uint64_t count = 0;
  std::size_t skipped = 0;
  match::ByteSearch<0, '\n'>::find(block, 0, [&](std::size_t at) {
    if (at >= offset) return true;
    ++count;
    skipped = at + 1;
    return false;
  });
  block.remove_prefix(skipped);
  return count;
}

bool is_valid_but_for_encoding(std::string_view text) {
  JsonVisitor nobody;
  return !scan_plainly(text, nobody);
}

}  // namespace

struct Rewriter::Impl {
  explicit Impl(Policy given) : policy(std::move(given)), editor(policy, parser) {}

  std::size_t find_candidate(std::string_view text, const match::Matcher& matcher) const {
    return policy.use_filter ? matcher.filter().find(text) : 0;
  }

  // Edits a file or a line, less its BOM, and appends the result to `output` if there is one.
  void edit(std::string_view bytes, const Encoding& encoding, std::uint64_t line,
            const match::Matcher& matcher, std::string* output, Outcome& outcome) {
    std::string_view text = encoding.to_utf8(bytes, transcoded);
    if (line > 0 && text.starts_with(kBom)) {  // left by joining files
      text.remove_prefix(kBom.size());
      if (output != nullptr) encoding.append(*output, kBom);
    }
    if (!encoding.is_supported()) {
      if (outcome.problems.empty() &&
          (may_hold_old_path(text, matcher) || may_hold_old_path(bytes, matcher))) {
        outcome.problems.push_back(unsupported_encoding_fault(encoding));
      }
      return;
    }
    const std::size_t candidate = find_candidate(text, matcher);
    if (candidate == text.size()) return;
    const auto error = editor.edit_document(
        {text, matcher, output, encoding, line, candidate, policy.take}, outcome);
    if (!error || error->kind == SyntaxError::empty || !may_hold_old_path(text, matcher)) return;
    if (line == 0) {
      outcome.problems.push_back(syntax_fault(*error, text, encoding, line));
    } else {
      report_line(*error, without_line_end(text), encoding, line, outcome);
    }
  }

  // Logs are often cut or interleaved, so a damaged line is only a warning.
  void report_line(SyntaxError error, std::string_view text, const Encoding& encoding,
                   std::uint64_t line, Outcome& outcome) {
    // Without its line end, a line that was cut off is recognised as such.
    JsonVisitor nobody;
    error = parser.scan(text, nobody).value_or(error);
    const bool is_damage =
        error.kind == SyntaxError::malformed ||
        (error.kind == SyntaxError::not_utf8 && !is_valid_but_for_encoding(text));
    std::vector<Fault>& faults = is_damage ? outcome.warnings : outcome.problems;
    Fault fault = syntax_fault(error, text, encoding, line);
    if (has_room(faults, fault.kind)) faults.push_back(std::move(fault));
  }

  // Edits a block of lines, of which the first has the number `line`, and counts them.
  void edit_lines(std::string_view block, const LineReader& reader, std::uint64_t& line,
                  const match::Matcher& matcher, Sink* sink, Outcome& outcome) {
    const char* unchanged = block.data();
    const auto pass_on = [&](const char* end) {
      if (sink != nullptr && end != unchanged)
        sink->keep({unchanged, static_cast<std::size_t>(end - unchanged)});
    };
    for (; !block.empty(); ++line) {
      if (reader.encoding().unit_size == 1) {
        line += skip_lines(block, find_candidate(block, matcher));
        if (block.empty()) break;
      }
      const std::string_view bytes = reader.take_line(block);
      if (bytes.size() > kMaxDocumentSize) {
        outcome.problems.push_back(too_large_fault(line));
        continue;
      }
      const std::uint64_t before = outcome.replacements;
      edited_line.clear();
      edit(bytes, reader.encoding(), line, matcher, sink ? &edited_line : nullptr, outcome);
      if (!sink || outcome.replacements == before) continue;
      pass_on(bytes.data());
      sink->replace(bytes, edited_line);
      unchanged = block.data();
    }
    pass_on(block.data());
  }

  // Gives `scan` the text of a document, and words the error that it returns.
  template <typename Scan>
  std::optional<Fault> read(std::string_view bytes, Scan scan) {
    if (bytes.size() > kMaxDocumentSize) return too_large_fault(0);
    const Encoding encoding = Encoding::detect(bytes);
    if (!encoding.is_supported()) return unsupported_encoding_fault(encoding);
    const std::string_view text = encoding.to_utf8(bytes.substr(encoding.bom_size), transcoded);
    if (const auto error = scan(text)) return syntax_fault(*error, text, encoding, 0);
    return std::nullopt;
  }

  // Nothing is visited until all of the record has been found valid.
  std::optional<SyntaxError> visit_if_valid(std::string_view record, const StringVisitor& visit) {
    held_paths.clear();
    held_ends.clear();
    const StringVisitor hold = [this](std::string_view path) {
      held_ends.push_back(held_paths.append(path).size());
    };
    find_routes(record, policy.take, routes);
    PathLister lister(policy.skip_keys, routes, hold);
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
  Editor editor;
  std::vector<Route> routes;
  std::string transcoded;
  std::string lines;
  std::string edited_line;
  std::string held_paths;
  std::vector<std::size_t> held_ends;
};

Rewriter::Rewriter(Policy policy) : impl_(std::make_unique<Impl>(std::move(policy))) {}

Rewriter::~Rewriter() = default;

Outcome Rewriter::rewrite(std::string_view bytes, const match::Matcher& matcher,
                          std::string* output) {
  Outcome outcome;
  if (bytes.size() > kMaxDocumentSize) {
    outcome.problems.push_back(too_large_fault(0));
    return outcome;
  }
  const Encoding encoding = Encoding::detect(bytes);
  if (output != nullptr) output->assign(bytes.substr(0, encoding.bom_size));
  impl_->edit(bytes.substr(encoding.bom_size), encoding, 0, matcher, output, outcome);
  return outcome;
}

Outcome Rewriter::rewrite_lines(const Source& source, const match::Matcher& matcher, Sink* sink) {
  Outcome outcome;
  LineReader reader(source, impl_->lines);
  if (sink && !reader.bom().empty()) sink->keep(reader.bom());
  std::uint64_t line = 1;
  for (std::string_view block = reader.next(); !block.empty(); block = reader.next()) {
    impl_->edit_lines(block, reader, line, matcher, sink, outcome);
  }
  return outcome;
}

Outcome Rewriter::rewrite_text(std::string_view text, const match::Matcher& matcher,
                               std::string* output, std::span<const Scope> take) {
  Outcome outcome;
  if (output != nullptr) output->clear();
  if (text.size() > kMaxDocumentSize) {
    outcome.problems.push_back(too_large_fault(0));
  } else if (impl_->find_candidate(text, matcher) < text.size()) {
    impl_->editor.edit_plain_text({text, matcher, output, {}, 0, 0, take}, outcome);
  }
  return outcome;
}

DialoguePath Rewriter::dialogue_path(std::string_view bytes) {
  DialoguePathReader reader;
  const auto scan = [&](std::string_view text) { return impl_->parser.scan(text, reader); };
  if (auto fault = impl_->read(bytes, scan)) return {std::nullopt, std::move(fault)};
  return {reader.path(), std::nullopt};
}

std::optional<Fault> Rewriter::visit_paths(std::string_view bytes, const StringVisitor& visit) {
  return impl_->read(bytes,
                     [&](std::string_view text) { return impl_->visit_if_valid(text, visit); });
}

void Rewriter::visit_paths_in_lines(const Source& source, const StringVisitor& visit) {
  LineReader reader(source, impl_->lines);
  if (!reader.encoding().is_supported()) return;
  for (std::string_view block = reader.next(); !block.empty(); block = reader.next()) {
    while (!block.empty()) {
      std::string_view text = reader.encoding().to_utf8(reader.take_line(block), impl_->transcoded);
      if (text.starts_with(kBom)) text.remove_prefix(kBom.size());
      impl_->visit_if_valid(text, visit);
    }
  }
}

void Rewriter::visit_paths_in_text(std::string_view text, const StringVisitor& visit,
                                   std::span<const Scope> take) {
  find_routes(text, take, impl_->routes);
  if (match::begins_like_path(text)) {
    if (takes_everything(impl_->routes)) visit(text);
  } else if (is_json_with_strings(text)) {
    PathLister lister(impl_->policy.skip_keys, impl_->routes, visit);
    scan_plainly(text, lister);
  }
}

}  // namespace paths_align::store::json
