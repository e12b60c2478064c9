#include "profile/codex/threads.h"

#include <deque>

#include "plan/fault.h"
#include "store/reader.h"
#include "support/files.h"

namespace paths_align::profile::codex {
namespace {

store::Policy rollout_policy(store::Policy policy, const RolloutRule& rule) {
  policy.take = rule.take;
  policy.refusals.clear();
  return policy;
}

class ThreadPlan {
 public:
  explicit ThreadPlan(Planning& planning)
      : planning_(planning),
        job_(planning.job()),
        rule_(planning.installation().definition.rollouts.value()),
        policy_(rollout_policy(job_.policy, rule_)),
        rollouts_(survey_rollouts(planning.fs(), planning.installation(), planning_.matcher(),
                                  job_.move.to, job_.planner.workers())) {}

  std::set<std::string> plan() {
    search_unindexed();
    std::vector<const Rollout*> waiting = concerned();
    while (!waiting.empty()) plan_generation(take_ready(waiting));
    std::erase_if(tables_, [](const auto& each) { return !each.second->has_ordinals(); });
    for (const std::string& database : planning_.locations().files({rule_.history})) {
      if (tables_.empty()) break;
      const auto fault = plan::fault_of([&] { plan_history(planning_, database, tables_); });
      if (fault) planning_.refuse(database, fault->kind, fault->message);
    }
    for (const Rollout& rollout : rollouts_) {
      const std::optional<Header>& header = rollout.header;
      if (!header || !header->has_unknown_base || !planning_.has_changes()) continue;
      if (!header->base || tables_.contains(header->base->id))
        planning_.refuse_shape(rollout.path, "it is a fork, and its history_base has other fields");
    }
    planning_.summary().count("session", rewritten_.size());
    return std::move(threads_);
  }

 private:
  // Only its own lines can tell where a thread ran, if the index does not know it.
  void search_unindexed() {
    os::FileSystem& fs = planning_.fs();
    const auto search = [&](std::size_t at, unsigned /*worker*/, store::Reader& reader) {
      Rollout& rollout = rollouts_[at];
      if (rollout.is_indexed || rollout.names_old_place || rollout.fault) return;

      rollout.fault = plan::fault_of([&] {
        rollout.names_old_place =
            reader.open(rollout.path).preview(planning_.matcher()).replacements > 0;
        if (rollout.names_old_place && !rollout.header)
          rollout.header = parse_header(read_first_line(fs, rollout.path), name_of(rollout.path));
      });
    };
    store::read_each(fs, policy_, job_.planner.workers(), rollouts_.size(), search);
  }

  // Those at the new place are taken too, as their offsets may need mending.
  std::vector<const Rollout*> concerned() {
    std::vector<const Rollout*> chosen;
    std::multimap<std::string, const Rollout*> forks;
    for (const Rollout& rollout : rollouts_) {
      if (rollout.fault && (rollout.names_old_place || !rollout.is_indexed)) {
        planning_.refuse(rollout.path, rollout.fault->kind, rollout.fault->message);
      } else if (!rollout.header) {
        if (rollout.names_old_place)
          planning_.refuse_shape(rollout.path, "it does not begin with a session_meta line");
      } else if (rollout.names_old_place || rollout.names_new_place) {
        chosen.push_back(&rollout);
      } else if (rollout.header->base) {
        forks.emplace(rollout.header->base->id, &rollout);
      }
    }
    for (std::size_t at = 0; at < chosen.size(); ++at) {
      const auto [first, last] = forks.equal_range(header_of(*chosen[at]).id);
      for (auto fork = first; fork != last; ++fork) chosen.push_back(fork->second);
      forks.erase(first, last);
    }
    return chosen;
  }

  static const Header& header_of(const Rollout& rollout) { return rollout.header.value(); }

  // Those whose base is not waiting. A fork's header can grow, so its own forks must wait for it.
  std::vector<const Rollout*> take_ready(std::vector<const Rollout*>& waiting) {
    std::set<std::string> ids;
    for (const Rollout* rollout : waiting) ids.insert(header_of(*rollout).id);
    std::vector<const Rollout*> ready;
    std::erase_if(waiting, [&](const Rollout* rollout) {
      const std::optional<Base>& base = header_of(*rollout).base;
      if (base && ids.contains(base->id)) return false;
      ready.push_back(rollout);
      return true;
    });
    if (ready.empty()) {
      planning_.refuse_shape(waiting.front()->path, "it is a fork of one of its own forks");
      waiting.clear();
    }
    return ready;
  }

  std::optional<std::int64_t> base_offset_of(const Rollout& rollout) {
    const Header& header = header_of(rollout);
    const auto base = header.base ? tables_.find(header.base->id) : tables_.end();
    if (base == tables_.end() || header.has_unknown_base) return std::nullopt;
    const auto offset = base->second->end_of(header.base->end_ordinal - 1, header.base->end_offset);
    if (!offset && base->second->has_shifted())
      planning_.refuse_shape(rollout.path, "it is a fork that begins at no line of its parent");
    return offset;
  }

  // After an undo that leaves the project in place, the threads begun there since stay there.
  bool takes_paths_of(const Rollout& rollout) const {
    const std::optional<match::Path>& folder = header_of(rollout).folder;
    return planning_.is_due(rollout.path) &&
           (planning_.takes_whole_projects() || !folder || !planning_.moved(*folder));
  }

  void plan_generation(const std::vector<const Rollout*>& rollouts) {
    std::vector<Found> files;
    std::vector<RolloutEdit> edits;
    const std::size_t first = lines_.size();
    for (const Rollout* rollout : rollouts) {
      files.push_back({rollout->path});
      edits.push_back({policy_, takes_paths_of(*rollout) ? &planning_.matcher() : nullptr,
                       base_offset_of(*rollout)});
      lines_.emplace_back();
    }
    const auto edit_for = [&](std::size_t at) -> plan::Edit {
      return [&, at](store::Input& input, store::Sink& sink) {
        return rewrite_rollout(input, sink, edits[at], lines_[first + at]);
      };
    };
    const auto outcomes = planning_.rewrite(files, {policy_, nullptr, edit_for, true});
    for (std::size_t at = 0; at < rollouts.size(); ++at) {
      const Header& header = header_of(*rollouts[at]);
      // A plain file sorts before its compressed twin, and is the one that Codex reads.
      tables_.emplace(header.id, &lines_[first + at]);
      threads_.insert(header.thread);
      if (outcomes[at].replacements > 0 && rollouts[at]->names_old_place)
        rewritten_.insert(header.thread);
    }
  }

  Planning& planning_;
  const ApplicationJob& job_;
  const RolloutRule& rule_;
  const store::Policy policy_;
  std::vector<Rollout> rollouts_;
  std::deque<LineTable> lines_;
  LineTables tables_;
  std::set<std::string> threads_;
  std::set<std::string> rewritten_;
};

}  // namespace

std::set<std::string> plan_threads(Planning& planning) { return ThreadPlan(planning).plan(); }

std::set<std::string> threads_around(os::FileSystem& fs, const Installation& installation,
                                     const Move& move) {
  const match::Matcher rules({{{move.from, move.to}}});
  std::set<std::string> threads;
  std::set<std::string> ids;
  const std::vector<Rollout> rollouts = survey_rollouts(fs, installation, rules, move.to, {});
  // Rollouts sort by the time at which they began, so a fork follows its parent.
  for (const Rollout& rollout : rollouts) {
    const std::optional<Header>& header = rollout.header;
    if (!header) continue;
    if (rollout.names_old_place || rollout.names_new_place ||
        (header->base && ids.contains(header->base->id))) {
      threads.insert(header->thread);
      ids.insert(header->id);
    }
  }
  return threads;
}

std::vector<Report::Problem> open_threads(os::FileSystem& fs, const Installation& installation,
                                          const std::set<std::string>& threads) {
  const RolloutRule& rule = installation.definition.rollouts.value();
  std::vector<Report::Problem> problems;
  for (const std::string& lock : installation.locations.files({rule.locks})) {
    const std::string_view name = name_of(lock);
    const std::string thread(name.substr(0, name.rfind('.')));
    if (!threads.contains(thread) || fs.try_lock(lock) != nullptr) continue;
    problems.push_back({lock, kind_name(ProblemKind::busy),
                        installation.title + " is running, and has the thread " + thread +
                            " open. " + rule.remedy + " and run again"});
  }
  return problems;
}

}  // namespace paths_align::profile::codex
