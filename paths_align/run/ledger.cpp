#include "run/ledger.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <set>
#include <utility>

#include "commit/undo.h"
#include "drift/memory.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/text.h"

namespace paths_align::run {
namespace {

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

void Ledger::report_file(const std::string& path, plan::Role role,
                         std::uint64_t replacements) const {
  if (replacements == 0) return;
  if (role != plan::Role::bookkeeping) {
    report().files.push_back({path, replacements});
  } else if (name_of(path) == selection::kAliasTableName) {
    report().aliases_changed = true;
  }
}

void Ledger::report_changes(const std::string& path, store::Outcome& outcome) const {
  for (store::Change& c : outcome.changes) {
    report().changes.push_back({std::move(c.pointer), c.line, std::move(c.prefix),
                                std::move(c.before), std::move(c.after), std::move(c.suffix),
                                std::move(c.near_miss), path});
  }
}

void Ledger::report_interruption() const {
  report().problems.push_back({context.state.path(), kind_name(ProblemKind::interrupted),
                               "a run was interrupted, or is still at work, so this preview may be "
                               "wrong. Any real run finishes it first"});
}

void Ledger::undo(commit::RunNumber run, const commit::Journal& journal,
                  std::function<std::string(const commit::Undone&)> memory) const {
  commit::Undone undone = commit::undo(context, run, journal,
                                       {.memory = std::move(memory),
                                        .dry_run = dry_run,
                                        .collect_changes = call.options.diff,
                                        .check_cancelled = call.workers.check_cancelled});
  for (const Report::Rule& rule : rules_of(journal))
    report().rules.push_back({rule.new_path, rule.old_path, rule.source});
  report().files_scanned += journal.operations.size();
  for (auto& [file, role, outcome] : undone.files) {
    const std::string path = undone.places.absolute(file);

    report_file(path, role, outcome.replacements);
    if (role != plan::Role::bookkeeping) report_changes(path, outcome);
    for (const store::Fault& fault : outcome.problems)
      report().problems.push_back(fault.about(path));
  }
}

void Ledger::list_history(const std::vector<commit::RunNumber>& runs) const {
  for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
    const commit::Journal journal = commit::read_run(
        context, *run, commit::phase_of(context, *run).value_or(commit::Phase::done));
    if (journal.undoes != 0) continue;
    std::set<std::string> files;
    for (const plan::Operation& operation : journal.operations) {
      if (operation.changes_name() || operation.role == plan::Role::bookkeeping) continue;
      files.insert(journal.places.absolute(operation.file));
    }
    report().history->push_back({time_text(journal.time), rules_of(journal), files.size(),
                                 commit::size_of_run(context, *run)});
  }
}

void Ledger::prune(const std::vector<commit::RunNumber>& runs) const {
  if (runs.empty()) return report().notes.push_back("Nothing to prune.");
  std::uint64_t size = 0;
  for (const commit::RunNumber run : runs) {
    size += commit::size_of_run(context, run);
    if (!dry_run) commit::delete_run(context, run);
  }
  report().notes.push_back((dry_run ? "Would delete " : "Deleted ") + counted(runs.size(), "run") +
                           " (" + size_text(size) + ") and the means to undo " +
                           (runs.size() == 1 ? "it." : "them."));
}

void report_rules(Report& report, const std::vector<drift::Chain>& chains) {
  std::set<std::pair<std::string, std::string>> seen;
  for (const Report::Rule& rule : report.rules) seen.emplace(rule.old_path, rule.new_path);
  for (const drift::Chain& chain : chains) {
    for (const drift::Step& step : chain) {
      for (const match::Rule& rule : step.rules) {
        const std::string& from = rule.from.text();
        const std::string& to = rule.to.text();
        if (drift::is_auxiliary(rule, step.rules) || !seen.emplace(from, to).second) continue;
        report.rules.push_back({from, to, step.source});
        if (is_utf8(from) && is_utf8(to)) continue;
        throw Failure(
            ProblemKind::encoding,
            (from + " -> ")
                .append(to)
                .append(" is not valid UTF-8, so JSON cannot hold it. Rename the folder"));
      }
    }
  }
  std::stable_partition(report.rules.begin(), report.rules.end(),
                        [](const auto& rule) { return rule.source == drift::kDrift; });
}

}  // namespace paths_align::run
