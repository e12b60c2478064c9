#include "store/json/edit/record_planner.h"

#include <utility>
#include <vector>

#include "store/faults.h"

namespace paths_align::store::json {
namespace {

constexpr std::size_t kNotFiltered = std::string_view::npos;

std::string_view without_line_end(std::string_view line) {
  while (line.ends_with('\n') || line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

}  // namespace

void RecordPlanner::plan_document(std::string_view bytes, const Encoding& encoding,
                                  const match::Matcher& rules, Target target) {
  plan({bytes, encoding, 0, kNotFiltered}, rules, target);
}

RecordPlanner::PlannedLines RecordPlanner::plan_lines(Lines lines, const match::Matcher& rules,
                                                      Target target) {
  const bool is_utf8 = lines.encoding.unit_size == 1;
  const bool is_indexed = is_utf8 && policy_.use_filter && are_hits_common_ &&
                          indexed_.start_block(lines.bytes, rules.filter());
  const std::size_t block_size = lines.bytes.size();
  std::size_t size_with_hits = 0;
  std::string_view first_changed;
  while (!lines.bytes.empty()) {
    std::size_t candidate = kNotFiltered;
    if (is_utf8 && !is_indexed) {
      const std::size_t size = lines.bytes.size();
      candidate = find_candidate(lines.bytes, rules);
      lines.skip_to(candidate);
      if (lines.bytes.empty()) break;
      candidate -= size - lines.bytes.size();
    }
    const std::uint64_t number = lines.first_number;
    const Saved record{is_indexed ? lines.take(indexed_.read(lines.bytes)) : lines.take(),
                       lines.encoding, number, candidate};
    const std::uint64_t before = target.outcome.replacements;
    if (record.bytes.size() > kMaxDocumentSize) {
      target.outcome.problems.push_back(too_large_fault("line " + std::to_string(number)));
    } else if (!is_indexed || !plan_indexed(record, rules, target)) {
      plan(record, rules, target);
    } else if (indexed_.hits().empty()) {
      continue;
    }
    size_with_hits += record.bytes.size();
    if (first_changed.empty() && target.outcome.replacements > before) first_changed = record.bytes;
  }
  are_hits_common_ = size_with_hits > block_size / 8;
  return {first_changed, lines.first_number};
}

bool RecordPlanner::plan_indexed(const Saved& record, const match::Matcher& rules, Target target) {
  if (!indexed_.is_plain()) return false;
  // A damaged line may spell a path in a way that has no hit in a valid one.
  if (JsonVisitor nobody; indexed_.hits().empty()) return indexed_.walk_to_hits(nobody);
  return editor_.edit_hits({record.bytes, rules, target.edits, record.bytes.data(), record.encoding,
                            record.line, 0, policy_.take},
                           indexed_, target.outcome);
}

void RecordPlanner::plan_text(std::string_view text, std::span<const Scope> take,
                              const match::Matcher& rules, Target target) {
  if (find_candidate(text, rules) == text.size()) return;
  editor_.edit_plain_text({text, rules, target.edits, text.data(), {}, 0, 0, take}, target.outcome);
}

std::size_t RecordPlanner::find_candidate(std::string_view text,
                                          const match::Matcher& rules) const {
  return policy_.use_filter ? rules.filter().find(text) : 0;
}

void RecordPlanner::plan(Saved record, const match::Matcher& rules, Target target) {
  const Encoding& encoding = record.encoding;
  Outcome& outcome = target.outcome;
  std::string_view text = encoding.to_utf8(record.bytes, transcoded_);
  const char* saved = record.bytes.data();
  if (record.line > 0 && text.starts_with(kUtf8Bom)) {  // left by joining files
    text.remove_prefix(kUtf8Bom.size());
    saved += encoding.saved_size(kUtf8Bom);
    record.first_candidate = kNotFiltered;
  }
  if (!encoding.is_supported()) {
    if (outcome.problems.empty() &&
        (may_hold_old_path(text, rules) || may_hold_old_path(record.bytes, rules))) {
      outcome.problems.push_back(unsupported_encoding_fault(encoding));
    }
    return;
  }
  if (record.first_candidate == kNotFiltered) record.first_candidate = find_candidate(text, rules);
  if (record.first_candidate == text.size()) return;
  const auto error = editor_.edit_document({text, rules, target.edits, saved, encoding, record.line,
                                            record.first_candidate, policy_.take},
                                           outcome);
  if (!error || error->kind == SyntaxError::empty || !may_hold_old_path(text, rules)) return;
  if (record.line == 0) {
    outcome.problems.push_back(syntax_fault(*error, text, encoding, 0));
  } else {
    report_line(*error, without_line_end(text), record, outcome);
  }
}

// Logs are often cut or interleaved, so a damaged line is only a warning.
void RecordPlanner::report_line(SyntaxError error, std::string_view text, const Saved& record,
                                Outcome& outcome) {
  // Without its line end, a line that was cut off is recognised as such.
  JsonVisitor nobody;
  error = parser_.scan(text, nobody).value_or(error);
  const bool is_damage = error.kind == SyntaxError::malformed ||
                         (error.kind == SyntaxError::not_utf8 && scan_plainly(text, nobody));
  std::vector<Fault>& faults = is_damage ? outcome.warnings : outcome.problems;
  Fault fault = syntax_fault(error, text, record.encoding, record.line);
  if (has_room(faults, fault.kind)) faults.push_back(std::move(fault));
}

}  // namespace paths_align::store::json
