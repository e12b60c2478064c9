#pragma once

#include <cstddef>
#include <cstdint>

namespace paths_align::os::posix {

// Lets the disk take the start of a large file while its end is still being made. That shortens the
// flush which follows, and does not replace it. It does nothing except on Linux.
//
// Both functions return false, with errno set, if the disk failed.
class EarlyWriteBack {
 public:
  bool add(int descriptor, std::size_t written);
  // Call it before closing: only a descriptor that was open at a failure is sure to hear of it.
  bool wait(int descriptor) const;

 private:
  std::int64_t size_ = 0;
  std::int64_t started_ = 0;
};

}  // namespace paths_align::os::posix
