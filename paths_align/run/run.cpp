#include "run/run.h"

#include <algorithm>
#include <utility>

#include "support/lists.h"
#include "support/text.h"

namespace paths_align::run {
namespace {

constexpr std::uint64_t kSizeWorthANote = 10'000'000;
constexpr const char* kSignedReasoningNote =
    "Files that this run rewrites hold signed reasoning. A signature can cover the messages before "
    "it, so the model's provider may refuse to resume those dialogues. To keep messages as they "
    "are, name their key with --skip-key.";

}  // namespace

Run::Run(const Ledger& ledger, std::optional<Interrupted> interrupted)
    : ledger_(ledger),
      report_(ledger.report()),
      before_(report_),
      transaction_(interrupted ? commit::Transaction(ledger.context, interrupted->number,
                                                     std::move(interrupted->journal))
                               : commit::Transaction(ledger.context)),
      planner_(transaction_.planning(ledger.dry_run, ledger.call.workers)) {
  for (const plan::Operation& operation : transaction_.journal().operations)
    last_group_ = std::max(last_group_, operation.group);
}

void Run::refuse(Report::Problem problem) {
  is_refused_ = true;
  report_.problems.push_back(std::move(problem));
}

void Run::add(profile::Repair repair) {
  report_.files_scanned += repair.files_scanned;
  report_.not_searched.media += repair.not_searched.media;
  report_.not_searched.placeholders += repair.not_searched.placeholders;
  add_all(report_.problems, std::move(repair.problems));
  add_all(report_.leftovers, std::move(repair.leftovers));
  add_all(report_.kept, std::move(repair.kept));
  for (Report::Problem& warning : repair.warnings) ledger_.call.add_unverified(std::move(warning));
  for (auto& [path, outcome] : repair.files) add(path, outcome);
  notes_.insert(repair.notes.begin(), repair.notes.end());
  tracked_.insert(repair.tracked.begin(), repair.tracked.end());
}

void Run::add(const std::string& path, store::Outcome& outcome) {
  report_.near_misses += outcome.near_misses;
  if (outcome.replacements > 0 && ledger_.dry_run)
    report_.files.push_back({path, outcome.replacements});
  if (!outcome.kept.empty()) report_.kept.push_back({path, outcome.kept});
  ledger_.report_changes(path, outcome);
  if (outcome.replacements > 0 && outcome.has_signed_reasoning) add_note(kSignedReasoningNote);
  for (const std::string& note : outcome.notes)
    add_note(ledger_.call.names.shown(path) + ": " + note);
  for (const store::Fault& fault : outcome.warnings) ledger_.call.add_unverified(fault.about(path));
}

bool Run::finish(const Describe& describe) {
  std::vector<plan::Operation> operations = planner_->take_operations();
  planner_.reset();  // frees memory before the journal takes its share
  for (const std::string& note : report_.notes) notes_.erase(note);  // by an earlier run
  add_all(report_.notes, std::move(notes_));

  if (whole_run_ != 0 && report_.problems.size() > before_.problems.size()) is_refused_ = true;
  if (!is_refused_ && !ledger_.dry_run) commit(std::move(operations), describe);
  for (Report::File& file : report_.files)
    file.tracked = file.tracked || tracked_.contains(file.path);
  if (!is_refused_) return true;
  before_.problems = std::move(report_.problems);
  before_.files_scanned = report_.files_scanned;
  report_ = std::move(before_);
  return false;
}

void Run::commit(std::vector<plan::Operation> operations, const Describe& describe) {
  ledger_.call.workers.check_cancelled();
  commit::Journal& journal = transaction_.journal();
  describe(journal);
  if (operations.empty() && !transaction_.is_published()) {
    for (const auto& step : last_steps_) step();
    if (journal.memory_after != journal.memory_before)
      ledger_.context.state.save_memory(journal.memory_after);
    return;
  }
  const auto on_applied = [&](const std::vector<commit::Setback>& setbacks) {
    for (const commit::Setback& setback : setbacks) {
      bool is_reported = false;
      for (const Listener& listener : listeners_) is_reported = listener(setback) || is_reported;
      if (!is_reported) report_.problems.push_back(setback.fault.about(setback.path));
    }
    if (!setbacks.empty()) describe(journal);
    is_refused_ = whole_run_ != 0 && !setbacks.empty();
    report_applied();
    if (is_refused_) return;
    for (const auto& step : last_steps_) step();
  };
  for (const commit::Setback& setback : transaction_.commit(std::move(operations), on_applied))
    report_.problems.push_back(setback.fault.about(setback.path));
}

void Run::report_applied() {
  const commit::Journal& journal = transaction_.journal();
  for (const plan::Operation& operation : journal.operations) {
    if (!transaction_.stands(operation)) continue;
    has_changed_something_ = true;
    ledger_.report_file(journal.places.absolute(operation.file), operation.role,
                        operation.replacements);
  }
  const std::uint64_t size = transaction_.kept_size();
  if (size <= kSizeWorthANote) return;
  report_.notes.push_back("This run keeps " + size_text(size) + " of replaced content in " +
                          ledger_.context.state.path() +
                          ". To delete that, and all undo: " + ledger_.prune_command);
}

}  // namespace paths_align::run
