#include "run/ledger.h"

#include <array>
#include <chrono>
#include <cstdio>
#include <set>
#include <utility>

#include "commit/kept_runs.h"
#include "run/work.h"
#include "support/files.h"
#include "support/text.h"

namespace paths_align::run {
namespace {

constexpr std::uint64_t kSizeWorthANote = 10'000'000;

void list_changed_file(const Ledger& ledger, const plan::Places& places, const plan::FileRef& file,
                       plan::Role role, std::uint64_t replacements) {
  if (replacements == 0) return;
  if (role != plan::Role::bookkeeping) {
    ledger.report().files.push_back({ledger.name_in_report(places, file), replacements});
  } else if (name_of(file.relative) == selection::kAliasTableName) {
    ledger.report().aliases_changed = true;
  }
}

void take_changes(Report& report, const std::string& name, store::Outcome& outcome) {
  for (store::Change& c : outcome.changes) {
    report.changes.push_back({std::move(c.pointer), c.line, std::move(c.prefix),
                              std::move(c.before), std::move(c.after), std::move(c.suffix),
                              std::move(c.near_miss), name});
  }
}

std::vector<Report::Rule> rules_of(const commit::Journal& journal) {
  Report report;
  if (const auto intent = drift::read_intent(journal.intent)) report_rules(report, intent->chains);
  return report.rules;
}

// As ISO 8601, in UTC.
std::string time_text(std::int64_t nanoseconds) {
  using namespace std::chrono;
  const sys_seconds time{seconds(nanoseconds / 1'000'000'000)};
  const year_month_day date(floor<days>(time));
  const hh_mm_ss clock(time - floor<days>(time));
  std::array<char, 80> text{};
  std::snprintf(text.data(), text.size(), "%04d-%02u-%02uT%02d:%02d:%02dZ",
                static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                static_cast<unsigned>(date.day()), static_cast<int>(clock.hours().count()),
                static_cast<int>(clock.minutes().count()),
                static_cast<int>(clock.seconds().count()));
  return text.data();
}

}  // namespace

void Ledger::report_planned(const std::string& name, store::Outcome& outcome) const {
  report().near_misses += outcome.near_misses;
  if (outcome.replacements > 0 && dry_run) report().files.push_back({name, outcome.replacements});
  if (!outcome.kept.empty()) report().kept.push_back({name, outcome.kept});
  take_changes(report(), name, outcome);
}

void Ledger::report_applied(commit::Transaction& transaction) const {
  const commit::Journal& journal = transaction.journal();
  for (const plan::Operation& operation : journal.operations) {
    if (!transaction.stands(operation)) continue;
    list_changed_file(*this, journal.places, operation.file, operation.role,
                      operation.replacements);
  }
  const std::uint64_t size = transaction.kept_size();
  if (size <= kSizeWorthANote || journal.undoes != 0) return;
  report().notes.push_back("This run keeps " + size_text(size) + " of replaced content in " +
                           context.state.path() +
                           ". To delete that, and all undo: " + prune_command);
}

void Ledger::report_setbacks(const plan::Places& places,
                             std::vector<commit::Setback> setbacks) const {
  for (commit::Setback& setback : setbacks) {
    // A rollback may name a place that the run itself does not know.
    const bool is_known = setback.file.place < places.all().size();
    report().problems.push_back({is_known ? name_in_report(places, setback.file) : setback.path,
                                 std::move(setback.fault.kind), std::move(setback.fault.message)});
  }
}

void Ledger::roll_forward(commit::RunNumber run, commit::Journal journal) const {
  const bool is_undo = journal.undoes != 0;
  const bool is_rollback = journal.undoes_failed_groups;
  for (Report::Rule& rule : is_rollback ? std::vector<Report::Rule>() : rules_of(journal)) {
    if (is_undo) std::swap(rule.old_path, rule.new_path);
    report().rules.push_back(std::move(rule));
  }
  commit::Transaction transaction(context, run, std::move(journal));
  const plan::Places& places = transaction.journal().places;
  transaction.resume();
  transaction.publish({});
  report_setbacks(places, transaction.apply());
  if (!is_rollback) report_applied(transaction);
  report_setbacks(places, transaction.finish(transaction.journal().memory_after));
}

commit::Undone Ledger::undo(commit::RunNumber run, const commit::Journal& journal,
                            commit::UndoOptions undo_options) const {
  undo_options.dry_run = dry_run;
  undo_options.collect_changes = options.diff;
  commit::Undone undone = commit::undo(context, run, journal, undo_options);
  for (const Report::Rule& rule : rules_of(journal)) {
    report().rules.push_back({rule.new_path, rule.old_path, rule.source});
  }
  report().files_scanned += journal.operations.size();
  for (auto& [file, role, outcome] : undone.files) {
    const std::string name = name_in_report(undone.places, file);
    list_changed_file(*this, undone.places, file, role, outcome.replacements);
    if (role != plan::Role::bookkeeping) take_changes(report(), name, outcome);
    for (const store::Fault& fault : outcome.problems) {
      report().problems.push_back({name, fault.kind, fault.message});
    }
  }
  return undone;
}

void Ledger::list_history() const {
  report().history.emplace();
  const std::vector<commit::RunNumber> runs = context.state.runs(commit::Phase::done);
  for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
    const commit::Journal journal = commit::read_run(context, *run, commit::Phase::done);
    std::set<std::string> files;
    for (const plan::Operation& operation : journal.operations) {
      if (operation.changes_name() || operation.role == plan::Role::bookkeeping) continue;
      files.insert(journal.places.absolute(operation.file));
    }
    report().history->push_back({time_text(journal.time), rules_of(journal), files.size(),
                                 commit::size_of_run(context, *run)});
  }
}

void Ledger::prune() const {
  std::uint64_t size = 0;
  std::size_t count = 0;
  for (const commit::Phase phase : {commit::Phase::done, commit::Phase::pending}) {
    for (const commit::RunNumber run : context.state.runs(phase)) {
      size += commit::size_of_run(context, run);
      ++count;
    }
  }
  if (count == 0) {
    report().notes.emplace_back("Nothing to prune.");
    return;
  }
  if (!dry_run) commit::prune(context);
  report().notes.push_back((dry_run ? "Would delete " : "Deleted ") + counted(count, "run") + " (" +
                           size_text(size) + ") and the means to undo " +
                           (count == 1 ? "it." : "them."));
}

}  // namespace paths_align::run
