#include "run/workspace/work.h"

#include "drift/drift.h"
#include "support/files.h"

namespace paths_align::run {

Work::Work(const Session& owner, const State& state)
    : session(owner),
      intent{.skip_keys = owner.selection.skip_keys, .blobs = owner.selection.blobs},
      memory_before(state.memory_text),
      memory(state.memory),
      folder_(state.folder) {}

std::uint32_t Work::add_chain(drift::Chain chain) {
  intent.chains.push_back(std::move(chain));
  return static_cast<std::uint32_t>(intent.chains.size() - 1);
}

drift::Retry* Work::remember_left(const std::string& key, const drift::Chain& chain) {
  if (key == selection::kAliasTableName && chain.empty()) return nullptr;
  if (!last_left_chain_ || !drift::same_chain(*last_left_chain_, chain))
    last_left_chain_ = std::make_shared<const drift::Chain>(chain);
  const auto [entry, is_new] = memory.retries.try_emplace(key, drift::Retry{last_left_chain_});
  drift::Retry& retry = entry->second;
  if (!is_new && !drift::same_chain(*retry.chain, chain)) {
    drift::Chain longer = *retry.chain;
    drift::extend(longer, chain);
    retry.chain = std::make_shared<const drift::Chain>(std::move(longer));
  }
  return &retry;
}

void Work::note_planned(const Job& job, plan::Planned& planned) {
  if (planned.is_absent) {
    // Some programs save by renaming the old file away first.
    if (intent.chains.at(job.chain).empty()) return;
    remember_left(job.key, intent.whole_chain(job.chain));
    return session.add_unverified({session.location.absolute(job.key), kind_name(ProblemKind::busy),
                                   "it vanished during the run. If it was only being saved, the "
                                   "next paths_align rewrites it"});
  }
  store::Outcome& outcome = planned.outcome;
  if (outcome.replacements > 0 && job.is_link) {
    std::erase_if(hidden, [&](const auto& obstacle) { return obstacle.problem.path == job.key; });
  }
  if (const std::optional<store::Leftover>& leftover = outcome.leftover) {
    const std::string path = session.location.absolute(job.key);
    session.report.leftovers.push_back(leftover->about(path));
    session.add_unverified({path, kind_name(ProblemKind::leftover),
                            "it holds an old path that cannot be rewritten safely (" +
                                leftover->kind + "). Remedy: " + leftover->remedy});
  }
  for (const store::Fault& fault : outcome.problems)
    leave(job.key, job.chain, fault, planned.faulty_content);
}

void Work::leave(const std::string& key, std::uint32_t chain, const store::Fault& fault,
                 std::optional<Hash> faulty_content) {
  bool was_reported = false;
  if (reported != nullptr && faulty_content) {
    const auto left = reported->retries.find(key);
    was_reported = left != reported->retries.end() && left->second.fault == faulty_content;
  }
  const bool was_waiting = memory.retries.contains(key);
  if (drift::Retry* const retry = remember_left(key, intent.whole_chain(chain))) {
    retry->fault = faulty_content;
    if (!was_waiting) retry->stamp = stamp_of(session, key);
  }
  (was_reported ? session.report.warnings : session.report.problems)
      .push_back(fault.about(session.location.absolute(key)));
}

std::optional<Hash> stamp_of(const Session& session, const std::string& key) {
  const std::string path = session.location.absolute(key);
  try {
    const os::Status status = session.fs.status(path);
    if (status.type != os::FileType::file) return std::nullopt;
    // A database's newest rows may be only in its log.
    return status_hash(status) + status_hash(session.fs.status(path + "-wal"));
  } catch (const os::Error&) {
    return std::nullopt;
  }
}

std::string memory_after_undo(const std::string& before, const std::string& now) {
  std::optional<drift::Memory> memory = drift::read_memory(before);
  const std::optional<drift::Memory> today = drift::read_memory(now);
  if (!memory || !today) return before;
  drift::keep_what_was_learnt(*memory, *today);
  return to_text(*memory);
}

}  // namespace paths_align::run
