#pragma once

#include <cstddef>
#include <functional>

namespace paths_align {

using ParallelTask = std::function<void(std::size_t index, unsigned worker)>;

// Calls `task(index, worker)` for each index below `count`, with `worker` below `jobs`. A worker
// takes neighbouring indices, up to `batch` at a time, and no thread is started for less than one
// batch of work. The first exception stops the rest and is rethrown.
void parallel_for(std::size_t count, unsigned jobs, std::size_t batch, const ParallelTask& task);

// The threads that a run may use, and how its caller follows and stops them.
struct Workers {
  unsigned jobs = 1;
  std::function<void()> check_cancelled = [] {};  // throws once the caller has asked to stop
  std::function<void(std::size_t done, std::size_t total)> on_progress;

  // As parallel_for(). A task that `is_shown` counts as progress.
  void for_each(std::size_t count, std::size_t batch, const ParallelTask& task,
                bool is_shown = false) const;
};

}  // namespace paths_align
