#include "run/run.h"

#include <algorithm>
#include <utility>

#include "run/guard.h"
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
      transaction_(interrupted ? commit::Transaction(ledger.context, interrupted->number,
                                                     std::move(interrupted->journal))
                               : commit::Transaction(ledger.context)),
      planner_(
          transaction_.planning(ledger.dry_run, [this] { check_cancelled(ledger_.options); })) {
  for (const plan::Operation& operation : transaction_.journal().operations)
    last_group_ = std::max(last_group_, operation.group);
}

void Run::make_all_or_nothing() { whole_run_ = new_group(); }

void Run::refuse(Report::Problem problem) {
  is_refused_ = true;
  report().problems.push_back(std::move(problem));
}

void Run::report_planned(const std::string& name, store::Outcome& outcome) {
  report().near_misses += outcome.near_misses;
  if (outcome.replacements > 0 && ledger_.dry_run)
    report().files.push_back({name, outcome.replacements});
  if (!outcome.kept.empty()) report().kept.push_back({name, outcome.kept});
  ledger_.report_changes(name, outcome);
  if (outcome.replacements > 0 && outcome.has_signed_reasoning) add_note(kSignedReasoningNote);
  for (const std::string& note : outcome.notes) add_note((name + ": ").append(note));
  for (store::Fault& fault : outcome.warnings)
    add_unverified(report(), ledger_.options, fault.about(name));
}

bool Run::perform(const std::vector<Source*>& sources,
                  const std::function<void(commit::Journal&)>& describe) {
  Report before = report();
  for (Source* source : sources) {
    if (!is_refused_) source->plan(*this);
  }
  std::vector<plan::Operation> operations = planner_->take_operations();
  planner_.reset();  // frees memory before the journal takes its share
  for (const std::string& note : report().notes) notes_.erase(note);  // by an earlier run
  report().notes.insert(report().notes.end(), notes_.begin(), notes_.end());

  if (is_all_or_nothing() && report().problems.size() > before.problems.size()) is_refused_ = true;
  if (!is_refused_ && !ledger_.dry_run) commit(sources, std::move(operations), describe);
  if (!is_refused_) return true;
  before.problems = std::move(report().problems);
  before.files_scanned = report().files_scanned;
  report() = std::move(before);
  return false;
}

void Run::commit(const std::vector<Source*>& sources, std::vector<plan::Operation> operations,
                 const std::function<void(commit::Journal&)>& describe) {
  check_cancelled(ledger_.options);
  commit::Journal& journal = transaction_.journal();
  describe(journal);
  if (operations.empty() && !transaction_.is_published()) {
    std::ranges::for_each(sources, &Source::follow);
    if (journal.memory_after != journal.memory_before)
      ledger_.context.state.save_memory(journal.memory_after);
    return;
  }
  const auto report_setback = [&](const commit::Setback& setback) {
    report().problems.push_back(setback.fault.about(ledger_.name_of(setback.path)));
  };
  const auto on_applied = [&](const std::vector<commit::Setback>& setbacks) {
    for (const commit::Setback& setback : setbacks) {
      bool is_reported = false;
      for (Source* source : sources) is_reported = source->leave(setback) || is_reported;
      if (!is_reported) report_setback(setback);
    }
    if (!setbacks.empty()) describe(journal);
    is_refused_ = is_all_or_nothing() && !setbacks.empty();
    report_applied();
    if (!is_refused_) std::ranges::for_each(sources, &Source::follow);
  };
  std::ranges::for_each(transaction_.commit(std::move(operations), on_applied), report_setback);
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
  report().notes.push_back("This run keeps " + size_text(size) + " of replaced content in " +
                           ledger_.context.state.path() +
                           ". To delete that, and all undo: " + ledger_.prune_command);
}

}  // namespace paths_align::run
