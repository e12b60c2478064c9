#include "run/workspace/matchers.h"

namespace paths_align::run {

Matchers::Matchers(const Work& work) : intent_(work.intent), slots_(work.intent.chains.size()) {
  for (const Job& job : work.jobs) ++slots_.at(job.chain).open_jobs;
}

const match::Matcher* Matchers::acquire(const Job& job) {
  if (intent_.chains[job.chain].empty()) return nullptr;
  Slot& slot = slots_[job.chain];
  const std::scoped_lock lock(slot.mutex);
  if (!slot.matcher) {
    slot.matcher =
        std::make_unique<match::Matcher>(drift::matcher_for(intent_.whole_chain(job.chain)));
  }
  return slot.matcher.get();
}

void Matchers::release(const Job& job) {
  Slot& slot = slots_[job.chain];
  const std::scoped_lock lock(slot.mutex);
  if (--slot.open_jobs == 0) slot.matcher.reset();
}

}  // namespace paths_align::run
