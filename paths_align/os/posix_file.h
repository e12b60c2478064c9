#pragma once

#include <sys/stat.h>

#include <cerrno>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "os/file_system.h"

namespace paths_align::os::posix {

[[noreturn]] void fail(std::string_view operation, const std::string& path, int error = errno);

timespec to_timespec(std::int64_t nanoseconds);
std::vector<char*> argv_of(const std::vector<std::string>& command);

// As fstatat(), or fstat() for the empty path. False, with errno set, on failure.
bool examine(int descriptor, const char* path, int flags, Status& status, timespec* accessed);

// A signal that the host application handles must not fail a call.
template <typename Call>
auto retry_interrupted(Call call) {
  auto result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  ~Descriptor();

  int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }

 private:
  int number_;
};

Descriptor open_descriptor(const std::string& path, int flags, std::string_view operation);

#if defined(__linux__)
// Whether syncfs is known to reach the disk here. Through FUSE, for one, it may not.
bool can_flush_at_once(int descriptor);
#endif

// Under root, hands a new entry to the owner of its folder.
void give_to_folder_owner(const std::string& path);

std::unique_ptr<File> open_file(const std::string& path, bool unshared);
void append_to(const std::string& path, std::string_view bytes);
std::unique_ptr<NewFile> create_file(const std::string& path, bool for_folder_owner);

}  // namespace paths_align::os::posix
