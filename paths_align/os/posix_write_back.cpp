#include "os/posix_write_back.h"

#include <fcntl.h>

#include <cerrno>
#include <utility>

namespace paths_align::os::posix {
namespace {

enum class WriteBack : bool { start, wait };

bool write_back([[maybe_unused]] WriteBack step, [[maybe_unused]] int descriptor,
                std::int64_t begin, std::int64_t end) {
  if (begin == end) return true;
#if defined(__linux__)
  const unsigned flags =
      step == WriteBack::start ? SYNC_FILE_RANGE_WRITE : SYNC_FILE_RANGE_WAIT_BEFORE;
  if (::sync_file_range(descriptor, begin, end - begin, flags) != 0) {
    return errno == ENOSYS || errno == EPERM || errno == ENOTSUP;  // a sandbox refuses the call
  }
#endif
  return true;
}

}  // namespace

bool EarlyWriteBack::add(int descriptor, std::size_t written) {
  constexpr std::int64_t kStep = 8 << 20;
  size_ += static_cast<std::int64_t>(written);
  const std::int64_t begin = std::exchange(started_, size_ - size_ % kStep);
  return write_back(WriteBack::start, descriptor, begin, started_);
}

bool EarlyWriteBack::wait(int descriptor) const {
  return write_back(WriteBack::wait, descriptor, 0, started_);
}

}  // namespace paths_align::os::posix
