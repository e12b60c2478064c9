#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace paths_align {

using ParallelTask = std::function<void(std::size_t index, unsigned worker)>;

// Threads that wait for more work. They end with its last owner.
struct IdleThreads;
std::shared_ptr<IdleThreads> keep_threads();

// Calls `task(index, worker)` for each index below `count`, with `worker` below `jobs`. A worker
// takes neighbouring indices, up to `batch` at a time, and no thread is started for less than one
// batch of work. The first exception stops the rest and is rethrown.
void parallel_for(std::size_t count, unsigned jobs, std::size_t batch, const ParallelTask& task,
                  IdleThreads* idle = nullptr);

// The threads that a run may use, and how its caller follows and stops them.
struct Workers {
  unsigned jobs = 1;
  std::function<void()> check_cancelled = [] {};  // throws once the caller has asked to stop
  std::function<void(std::size_t done, std::size_t total)> on_progress;
  std::shared_ptr<IdleThreads> idle;  // if null, each step starts its own

  // As parallel_for(). A task that `is_shown` counts as progress.
  void for_each(std::size_t count, std::size_t batch, const ParallelTask& task,
                bool is_shown = false) const;
};

}  // namespace paths_align
