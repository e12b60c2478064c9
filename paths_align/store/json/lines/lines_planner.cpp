#include "store/json/lines/lines_planner.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "store/json/fields/records.h"
#include "support/pipeline.h"

namespace paths_align::store::json {
namespace {

// One thread reads at a time and one writes, so more would only wait.
constexpr unsigned kMaxThreads = 8;
constexpr std::size_t kLongBlockSize = std::size_t{2} << 20;
constexpr std::size_t kMaxPendingBytes = std::size_t{8} << 20;

std::uint64_t number_after(Lines lines) {
  lines.skip_to(lines.bytes.size());
  return lines.first_number;
}

}  // namespace

Outcome LinesPlanner::plan(const Source& source, const match::Matcher& rules, Sink* sink,
                           unsigned threads) {
  threads = std::clamp(threads, 1U, kMaxThreads);
  blocks_.resize(std::max(blocks_.size(), threads * Pipeline::kSlotsPerThread));
  while (planners_.size() < threads) planners_.push_back(std::make_unique<RecordPlanner>(policy_));

  LineReader reader(source);
  const Encoding encoding = reader.encoding();
  if (sink != nullptr && !reader.bom().empty()) sink->keep(reader.bom());
  Outcome outcome;
  std::atomic<bool> is_signed = false;
  std::uint64_t next_number = 1;
  bool is_first_block = true;
  const Refusal* refusal = nullptr;

  Pipeline pipeline{.max_pending_bytes = kMaxPendingBytes};
  pipeline.read = [&](std::size_t slot) {
    Block& block = blocks_[slot];
    block.lines = reader.next(block.buffer);
    block.lines.first_number = next_number;
    // A single thread learns the number as it plans, which spares it a pass over the bytes.
    if (threads > 1) next_number = number_after(block.lines);
    return block.lines.bytes.size();
  };
  pipeline.process = [&](std::size_t slot, unsigned worker) {
    plan_block(blocks_[slot], worker, rules, sink != nullptr);
    if (threads == 1) next_number = blocks_[slot].planned.next_number;
    if (!is_signed && signatures_.finds_in_lines(blocks_[slot].lines)) is_signed = true;
  };
  pipeline.deliver = [&](std::size_t slot) {
    Block& block = blocks_[slot];
    if (std::exchange(is_first_block, false)) {
      refusal = refusal_for(Lines(block.lines).take(), encoding);
    }
    // The first line may be damaged, or older than the rest.
    if (refusal == nullptr && outcome.replacements == 0) {
      refusal = refusal_for(block.planned.first_changed, encoding);
    }
    // An encoding that cannot be read is one fault of the whole file.
    if (!encoding.is_supported() && !outcome.problems.empty()) block.outcome.problems.clear();
    outcome.add(block.outcome);
    if (sink != nullptr && refusal == nullptr) block.edits.send(*sink);
    if (threads > 1 && block.buffer.size() > kLongBlockSize) {
      const Block released = std::exchange(block, {});
    }
  };
  pipeline.run(threads);

  if (outcome.replacements == 0) return outcome;
  if (refusal != nullptr) return {.problems = {{ProblemKind::needs_profile, refusal->message}}};
  outcome.has_signed_reasoning = is_signed;
  return outcome;
}

void LinesPlanner::plan_block(Block& block, unsigned worker, const match::Matcher& rules,
                              bool wants_edits) {
  std::unique_lock lock(long_lines_mutex_, std::defer_lock);
  if (block.lines.bytes.size() > kLongBlockSize) lock.lock();
  RecordPlanner& planner = lock.owns_lock() ? for_long_lines_ : *planners_[worker];
  block.outcome = {};
  block.edits.reset(block.lines.bytes);
  block.planned =
      planner.plan_lines(block.lines, rules, {block.outcome, wants_edits ? &block.edits : nullptr});
}

const Refusal* LinesPlanner::refusal_for(std::string_view line, const Encoding& encoding) const {
  if (line.empty() || policy_.refusals.empty()) return nullptr;
  std::string buffer;
  const std::string_view record = encoding.line_to_utf8(line, buffer);
  for (const Refusal& refusal : policy_.refusals) {
    const auto has = [record](const Field& field) { return has_field(record, field); };
    if (std::all_of(refusal.has.begin(), refusal.has.end(), has) &&
        (refusal.where.empty() || has_value(record, refusal.where, refusal.values))) {
      return &refusal;
    }
  }
  return nullptr;
}

}  // namespace paths_align::store::json
