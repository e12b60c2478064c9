#include "run/work.h"

#include <algorithm>
#include <set>

namespace paths_align::run {

using selection::kAliasTableName;

std::uint32_t Work::add_chain(drift::Chain chain) {
  intent.chains.push_back(std::move(chain));
  return static_cast<std::uint32_t>(intent.chains.size() - 1);
}

void Work::remember_left(const std::string& key, const drift::Chain& chain,
                         std::optional<Hash> fault) {
  if (key == kAliasTableName && chain.empty()) return;
  drift::LeftFile& left = memory.left[key];
  drift::extend(left.chain, chain);
  left.fault = fault;
}

void Work::note_planned(const Session& session, const Job& job, Planned& planned) {
  if (planned.is_absent) return;
  store::Outcome& outcome = planned.outcome;
  if (outcome.replacements > 0 && job.is_link) {
    std::erase_if(hidden, [&](const auto& obstacle) { return obstacle.problem.path == job.key; });
  }
  for (store::Fault& fault : outcome.warnings) {
    session.add_unverified({job.key, std::move(fault.kind), std::move(fault.message)});
  }
  for (store::Fault& fault : outcome.problems) {
    leave(session, job.chain, {job.key, std::move(fault.kind), std::move(fault.message)},
          planned.faulty_content);
  }
}

void Work::note_all_planned(const Session& session) {
  for (const selection::Obstacle& obstacle : hidden) session.add_unverified(obstacle.problem);
}

void Work::leave(const Session& session, std::uint32_t chain, Report::Problem problem,
                 std::optional<Hash> faulty_content) {
  bool was_reported = false;
  if (reported != nullptr && faulty_content) {
    const auto left = reported->left.find(problem.path);
    was_reported = left != reported->left.end() && left->second.fault == faulty_content;
  }
  remember_left(problem.path, intent.whole_chain(chain), faulty_content);
  (was_reported ? session.report.warnings : session.report.problems).push_back(std::move(problem));
}

std::string memory_after_undo(const std::string& before, const std::string& /*now*/) {
  return before;
}

void report_rules(Report& report, const std::vector<drift::Chain>& chains) {
  std::set<std::pair<std::string, std::string>> seen;
  for (const Report::Rule& rule : report.rules) seen.emplace(rule.old_path, rule.new_path);
  for (const drift::Chain& chain : chains) {
    for (const drift::Step& step : chain) {
      for (const match::Rule& rule : step.rules) {
        if (rule.from.text() != rule.to.text() &&
            seen.emplace(rule.from.text(), rule.to.text()).second) {
          report.rules.push_back({rule.from.text(), rule.to.text(), step.source});
        }
      }
    }
  }
  std::stable_partition(report.rules.begin(), report.rules.end(),
                        [](const auto& rule) { return rule.source == drift::kDrift; });
}

}  // namespace paths_align::run
