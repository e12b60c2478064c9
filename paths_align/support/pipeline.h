#pragma once

#include <cstddef>
#include <functional>

namespace paths_align {

// Work on a stream that is read and delivered in order, but processed on several threads. A slot
// stands for the caller's buffers of one block, and is below `kSlotsPerThread * threads`.
struct Pipeline {
  static constexpr std::size_t kSlotsPerThread = 2;

  // Fills the slot and returns its size in bytes; 0 at the end. One call at a time.
  std::function<std::size_t(std::size_t slot)> read;
  // `worker` is below `threads`.
  std::function<void(std::size_t slot, unsigned worker)> process;
  // One call at a time, in the order of reading, from any of the threads.
  std::function<void(std::size_t slot)> deliver;
  // No more is read while this many bytes have yet to be delivered.
  std::size_t max_pending_bytes = 0;

  // The first exception stops all threads and is rethrown.
  void run(unsigned threads) const;
};

}  // namespace paths_align
