#include "support/parallel.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace paths_align {

namespace {

// A thread that does one job after another.
class Helper {
 public:
  ~Helper() {
    finish();
    start({});
    thread_.join();
  }

  // No job ends the thread.
  void start(std::function<void()> job) {
    const std::scoped_lock lock(mutex_);
    job_ = std::move(job);
    is_busy_ = true;
    changed_.notify_all();
  }

  void finish() { wait_until(false); }

 private:
  void wait_until(bool is_busy) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return is_busy_ == is_busy; });
  }

  void serve() {
    for (wait_until(true); job_; wait_until(true)) {
      job_();
      const std::scoped_lock lock(mutex_);
      is_busy_ = false;
      changed_.notify_all();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::function<void()> job_;
  bool is_busy_ = false;
  std::thread thread_{[this] { serve(); }};
};

}  // namespace

// A new thread is often queued behind its maker for some milliseconds, while a core idles. One that
// is woken starts at once, so threads are kept from one step of a run to the next.
struct IdleThreads {
  std::mutex mutex;
  std::vector<std::unique_ptr<Helper>> helpers;

  std::unique_ptr<Helper> take() {
    const std::scoped_lock lock(mutex);
    if (helpers.empty()) return std::make_unique<Helper>();
    std::unique_ptr<Helper> helper = std::move(helpers.back());
    helpers.pop_back();
    return helper;
  }
};

std::shared_ptr<IdleThreads> keep_threads() { return std::make_shared<IdleThreads>(); }

void parallel_for(std::size_t count, unsigned jobs, std::size_t batch, const ParallelTask& task,
                  IdleThreads* idle) {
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
  std::vector<std::unique_ptr<Helper>> helpers;
  helpers.reserve(workers);
  for (unsigned worker = 1; worker < workers; ++worker) {
    try {
      helpers.push_back(idle != nullptr ? idle->take() : std::make_unique<Helper>());
      helpers.back()->start([&work, worker] { work(worker); });
    } catch (const std::system_error&) {
      break;  // at a limit on threads, fewer workers do the same work
    }
  }
  work(0);
  for (const auto& helper : helpers) helper->finish();
  if (idle != nullptr) {
    const std::scoped_lock lock(idle->mutex);
    std::ranges::move(helpers, std::back_inserter(idle->helpers));
  }
  if (failure) std::rethrow_exception(failure);
}

void Workers::for_each(std::size_t count, std::size_t batch, const ParallelTask& task,
                       bool is_shown) const {
  std::mutex mutex;
  std::size_t done = 0;
  parallel_for(
      count, jobs, batch,
      [&](std::size_t index, unsigned worker) {
        check_cancelled();
        task(index, worker);
        if (!is_shown || !on_progress) return;
        const std::scoped_lock lock(mutex);
        on_progress(++done, count);
      },
      idle.get());
}

}  // namespace paths_align
