#include "support/pipeline.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <numeric>
#include <optional>
#include <vector>

#include "support/parallel.h"

namespace paths_align {
namespace {

// Each thread reads a block and processes it, so the block stays in that CPU's cache. A thread that
// finishes out of turn does not wait: it leaves its block to the one that finishes the block
// before.
class PipelineRun {
 public:
  PipelineRun(const Pipeline& steps, std::size_t slots)
      : steps_(steps), free_(slots), sizes_(slots), is_processed_(slots) {
    std::iota(free_.rbegin(), free_.rend(), std::size_t{0});
  }

  void work(unsigned worker) {
    try {
      while (const std::optional<std::size_t> slot = read()) {
        steps_.process(*slot, worker);
        deliver_from(*slot);
      }
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      has_failed_ = true;
      has_room_.notify_all();
      throw;
    }
  }

 private:
  std::optional<std::size_t> read() {
    const std::scoped_lock one_reader(reading_);
    if (has_ended_) return std::nullopt;
    std::unique_lock lock(mutex_);
    has_room_.wait(lock, [this] {
      return has_failed_ || (!free_.empty() && pending_bytes_ < steps_.max_pending_bytes);
    });
    if (has_failed_) return std::nullopt;
    const std::size_t slot = free_.back();
    free_.pop_back();
    lock.unlock();
    has_ended_ = true;  // so that no other thread reads on if this read throws
    const std::size_t size = steps_.read(slot);
    if (size == 0) return std::nullopt;
    has_ended_ = false;
    lock.lock();
    pending_.push_back(slot);
    pending_bytes_ += size;
    sizes_[slot] = size;
    is_processed_[slot] = false;
    return slot;
  }

  void deliver_from(std::size_t processed) {
    std::unique_lock lock(mutex_);
    is_processed_[processed] = true;
    // A block stays first until it has been delivered, so only one thread is ever in this loop.
    if (pending_.front() != processed) return;
    while (!pending_.empty() && is_processed_[pending_.front()]) {
      const std::size_t slot = pending_.front();
      lock.unlock();
      steps_.deliver(slot);
      lock.lock();
      pending_.pop_front();
      pending_bytes_ -= sizes_[slot];
      free_.push_back(slot);
      has_room_.notify_one();
    }
  }

  const Pipeline& steps_;
  std::mutex reading_;  // guards `has_ended_`
  bool has_ended_ = false;
  std::mutex mutex_;  // guards all below
  std::condition_variable has_room_;
  std::vector<std::size_t> free_;
  std::deque<std::size_t> pending_;
  std::vector<std::size_t> sizes_;
  std::vector<bool> is_processed_;
  std::size_t pending_bytes_ = 0;
  bool has_failed_ = false;
};

}  // namespace

void Pipeline::run(unsigned threads) const {
  PipelineRun state(*this, kSlotsPerThread * threads);
  parallel_for(threads, threads, 1,
               [&](std::size_t /*index*/, unsigned worker) { state.work(worker); });
}

}  // namespace paths_align
