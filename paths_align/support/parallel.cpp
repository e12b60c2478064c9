#include "support/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace paths_align {

void parallel_for(std::size_t count, unsigned jobs, std::size_t batch, const ParallelTask& task) {
  std::atomic<std::size_t> next{0};
  std::atomic<bool> failed{false};
  std::exception_ptr failure;
  const auto work = [&](unsigned worker) {
    try {
      for (std::size_t first = next.fetch_add(batch); first < count;
           first = next.fetch_add(batch)) {
        for (std::size_t index = first; index < std::min(first + batch, count); ++index) {
          if (failed) return;
          task(index, worker);
        }
      }
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };

  const std::size_t workers = std::min<std::size_t>(jobs, count / batch);
  std::vector<std::thread> threads;
  threads.reserve(workers);
  for (unsigned worker = 1; worker < workers; ++worker) {
    try {
      threads.emplace_back(work, worker);
    } catch (const std::system_error&) {
      break;  // at a limit on threads, fewer workers do the same work
    }
  }
  work(0);
  for (std::thread& thread : threads) thread.join();
  if (failure) std::rethrow_exception(failure);
}

void Workers::for_each(std::size_t count, std::size_t batch, const ParallelTask& task,
                       bool is_shown) const {
  std::mutex mutex;
  std::size_t done = 0;
  parallel_for(count, jobs, batch, [&](std::size_t index, unsigned worker) {
    check_cancelled();
    task(index, worker);
    if (!is_shown || !on_progress) return;
    const std::scoped_lock lock(mutex);
    on_progress(++done, count);
  });
}

}  // namespace paths_align
