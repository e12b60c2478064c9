#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "run/workspace/work.h"

namespace paths_align::run {

// The matcher of each chain, from the first job that needs it to the last. Thousands of imported
// dialogues have a chain each, and their matchers would not fit in memory together.
class Matchers {
 public:
  explicit Matchers(const Work& work);

  // Null for a chain with no rules. Any thread may call either, once for each job.
  const match::Matcher* acquire(const Job& job);
  void release(const Job& job);

 private:
  struct Slot {
    std::mutex mutex;
    std::size_t open_jobs = 0;
    std::unique_ptr<match::Matcher> matcher;
  };

  const drift::Intent& intent_;
  std::vector<Slot> slots_;
};

}  // namespace paths_align::run
