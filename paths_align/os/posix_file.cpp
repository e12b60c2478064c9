#include "os/posix_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>
#include <utility>
#include <vector>

#if defined(__linux__)
#include <linux/magic.h>
#include <sys/sysmacros.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#elif defined(__APPLE__)
#include <copyfile.h>
#include <sys/acl.h>
#define st_atim st_atimespec
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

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

// Lets the disk take the start of a large file while its end is still being made. That shortens the
// flush which follows, and does not replace it. It does nothing except on Linux.
//
// Both functions return false, with errno set, if the disk failed.
class EarlyWriteBack {
 public:
  bool add(int descriptor, std::size_t written) {
    constexpr std::int64_t kStep = 8 << 20;
    size_ += static_cast<std::int64_t>(written);
    const std::int64_t begin = std::exchange(started_, size_ - size_ % kStep);
    return write_back(WriteBack::start, descriptor, begin, started_);
  }

  // Call it before closing: only a descriptor that was open at a failure is sure to hear of it.
  bool wait(int descriptor) const { return write_back(WriteBack::wait, descriptor, 0, started_); }

 private:
  std::int64_t size_ = 0;
  std::int64_t started_ = 0;
};

constexpr std::int64_t kSecond = 1'000'000'000;
constexpr std::size_t kLargestTransfer = std::size_t{1} << 30;  // macOS refuses more than 2 GiB

std::int64_t nanoseconds(const timespec& time) {
  // Unsigned, so that a date past the year 2262 wraps instead of being undefined.
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * kSecond +
                                   static_cast<std::uint64_t>(time.tv_nsec));
}

FileType type_of(mode_t mode) {
  if (S_ISREG(mode)) return FileType::file;
  if (S_ISDIR(mode)) return FileType::directory;
  return S_ISLNK(mode) ? FileType::link : FileType::other;
}

#if defined(STATX_MNT_ID)
// The same in one call that also names the mount.
bool examine_with_mount(int descriptor, const char* path, int flags, Status& status,
                        timespec* accessed) {
  const auto time = [](const statx_timestamp& stamp) {
    return timespec{static_cast<time_t>(stamp.tv_sec), static_cast<long>(stamp.tv_nsec)};
  };
  struct statx info {};
  if (::statx(descriptor, path, flags | AT_NO_AUTOMOUNT | (*path == 0 ? AT_EMPTY_PATH : 0),
              STATX_BASIC_STATS | STATX_BTIME | STATX_MNT_ID, &info) != 0) {
    return false;
  }
  status = {.type = type_of(info.stx_mode),
            .device = makedev(info.stx_dev_major, info.stx_dev_minor),
            .id = info.stx_ino,
            .size = info.stx_size,
            .modified = nanoseconds(time(info.stx_mtime)),
            .changed = nanoseconds(time(info.stx_ctime)),
            .mode = info.stx_mode & 07777U,
            .owner = info.stx_uid,
            .group = info.stx_gid,
            .links = info.stx_nlink,
            .mount = (info.stx_mask & STATX_MNT_ID) != 0 ? info.stx_mnt_id : 0,
            .born = (info.stx_mask & STATX_BTIME) != 0 ? nanoseconds(time(info.stx_btime)) : 0,
            .is_locked = (info.stx_attributes & (STATX_ATTR_IMMUTABLE | STATX_ATTR_APPEND)) != 0};
  if (accessed != nullptr) *accessed = time(info.stx_atime);
  return true;
}
#endif

Cause cause_of(int error) {
  if (error == ENOENT || error == ENOTDIR) return Cause::missing;
  if (error == EACCES || error == EPERM || error == EROFS) return Cause::denied;
  if (error == EAGAIN || error == ETXTBSY) return Cause::busy;
  // A file that is itself a mount point gives EBUSY.
  if (error == EXDEV || error == EBUSY) return Cause::other_device;
  if (error == ENOTSUP || error == ENOSYS) return Cause::unsupported;
  return Cause::other;
}

#if defined(__linux__)
// Calls a function of the getxattr kind, first for the size. False, with errno set, on failure.
template <typename Call>
bool read_sized(std::string& value, Call call) {
  ssize_t size = call(nullptr, 0);
  if (size > 0) {
    value.resize(static_cast<std::size_t>(size));
    size = call(value.data(), value.size());
  }
  value.resize(static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
  return size >= 0;
}

bool read_attribute(int file, const std::string& name, std::string& value) {
  return read_sized(value, [&](char* buffer, std::size_t size) {
    return ::fgetxattr(file, name.c_str(), buffer, size);
  });
}

bool is_on(int descriptor, std::initializer_list<std::uint32_t> file_systems) {
  struct statfs info {};
  return ::fstatfs(descriptor, &info) == 0 &&
         std::ranges::count(file_systems, static_cast<std::uint32_t>(info.f_type)) > 0;
}

bool is_share(int descriptor) {
  constexpr std::uint32_t kCifs = 0xff534d42;
  constexpr std::uint32_t kSmb2 = 0xfe534d42;
  return is_on(descriptor, {NFS_SUPER_MAGIC, kCifs, kSmb2});
}

bool copy_attributes(int from, int to) {
  std::string list;
  if (!read_sized(list,
                  [&](char* data, std::size_t size) { return ::flistxattr(from, data, size); })) {
    return errno == ENOTSUP;
  }
  std::vector<std::string> names;
  for (std::size_t at = 0; at < list.size(); at += names.back().size() + 1) {
    names.emplace_back(list.c_str() + at);
  }
  // The ACL goes last, as it may take away the write permission that the others need.
  std::partition(names.begin(), names.end(),
                 [](const std::string& name) { return !name.starts_with("system."); });
  for (const std::string& name : names) {
    std::string value;
    std::string present;
    if (!read_attribute(from, name, value)) return false;
    if (read_attribute(to, name, present) && present == value) continue;  // a security label
    if (::fsetxattr(to, name.c_str(), value.data(), value.size(), 0) != 0) return false;
  }
  return true;
}
#elif defined(__APPLE__)
bool copy_attributes(int from, int to) {
  return ::fcopyfile(from, to, nullptr, COPYFILE_XATTR) == 0;
}

// Only those that describe the file: the others say how its present content is stored.
bool copy_flags(int from, int to) {
  struct stat info {};
  if (::fstat(from, &info) != 0) return false;
  const auto flags = info.st_flags & (UF_NODUMP | UF_HIDDEN);
  return flags == 0 || ::fchflags(to, flags) == 0;
}

// fcopyfile() would drop the entries that the original has inherited, and keep the new file's.
bool copy_access_list(int from, int to) {
  using List = std::unique_ptr<std::remove_pointer_t<acl_t>, int (*)(void*)>;
  List wanted(::acl_get_fd_np(from, ACL_TYPE_EXTENDED), ::acl_free);
  if (!wanted) {
    if (!List(::acl_get_fd_np(to, ACL_TYPE_EXTENDED), ::acl_free)) return true;
    wanted.reset(::acl_init(0));
  }
  return ::acl_set_fd_np(to, wanted.get(), ACL_TYPE_EXTENDED) == 0;
}
#else
bool copy_attributes(int, int) { return true; }
#endif

class PosixFile final : public File {
 public:
  PosixFile(Descriptor descriptor, std::string path, bool unshared)
      : descriptor_(std::move(descriptor)), path_(std::move(path)) {
    if (unshared) take_lease();
    if (!examine(descriptor_.get(), "", 0, status_, &accessed_)) fail("examine", path_);
    if (status_.type != FileType::file) {
      throw Error(Cause::denied, "read", path_, "it is not a regular file");
    }
#if defined(__APPLE__)
    if (unshared && has_writer(status_.device, status_.id))
      throw Error(Cause::busy, "replace", path_, "it is open for writing in another program");
#endif
  }

  const Status& status() const override { return status_; }
  timespec accessed() const { return accessed_; }
  int descriptor() const { return descriptor_.get(); }

  std::size_t read(std::uint64_t offset, char* buffer, std::size_t size) override {
    std::size_t done = 0;
    while (done < size) {
      const ssize_t count = retry_interrupted([&] {
        return ::pread(descriptor_.get(), buffer + done, std::min(size - done, kLargestTransfer),
                       static_cast<off_t>(offset + done));
      });
      if (count < 0) fail("read", path_);
      if (count == 0) break;
      done += static_cast<std::size_t>(count);
    }
    return done;
  }

  std::uint64_t skip_hole(std::uint64_t offset) override {
    const off_t data = ::lseek(descriptor_.get(), static_cast<off_t>(offset), SEEK_DATA);
    if (data >= 0) return static_cast<std::uint64_t>(data);
    return errno == ENXIO ? std::max(offset, status_.size) : offset;
  }

#if defined(__linux__)
  bool has_waiting_writer() override {
    return leased_ && ::fcntl(descriptor_.get(), F_GETLEASE) != F_RDLCK;
  }

 private:
  // A read lease is refused while any process has the file open for writing. NFS and SMB refuse
  // in the same words when the server has granted them nothing, so their answer is not believed.
  void take_lease() {
    // A writer's arrival is signalled, and the default signal for it would kill the process.
    if (::fcntl(descriptor_.get(), F_SETSIG, SIGURG) != 0) return;
    leased_ = ::fcntl(descriptor_.get(), F_SETLEASE, F_RDLCK) == 0;
    if (!leased_ && errno == EAGAIN && !is_share(descriptor_.get())) {
      throw Error(Cause::busy, "replace", path_, "it is open for writing in another program");
    }
  }

  bool leased_ = false;
#else
  bool has_waiting_writer() override { return false; }

 private:
  void take_lease() {}
#endif

  Descriptor descriptor_;
  std::string path_;
  timespec accessed_{};
  Status status_;
};

class PosixNewFile final : public NewFile {
 public:
  PosixNewFile(Descriptor descriptor, std::string path)
      : descriptor_(std::move(descriptor)), path_(std::move(path)) {}

  void append(std::string_view bytes) override {
    while (!bytes.empty()) {
      const ssize_t count = retry_interrupted([&] {
        return ::write(descriptor_.get(), bytes.data(), std::min(bytes.size(), kLargestTransfer));
      });
      if (count < 0 || !write_back_.add(descriptor_.get(), static_cast<std::size_t>(count))) {
        fail("write", path_);
      }
      bytes.remove_prefix(static_cast<std::size_t>(count));
    }
  }

  void imitate(const File& original, std::int64_t modified) override {
    const auto& model = static_cast<const PosixFile&>(original);
    const Status& wanted = model.status();
    const int file = descriptor_.get();
    struct stat present {};
    if (::fstat(file, &present) != 0) fail("examine", path_);

    // Only what differs is set: FAT and some shares refuse these calls, and need none of them.
    if ((present.st_uid != wanted.owner || present.st_gid != wanted.group) &&
        ::fchown(file, wanted.owner, wanted.group) != 0) {
      fail("keep the owner in", path_);
    }
    if (!copy_attributes(model.descriptor(), file)) fail("keep extended attributes in", path_);
    if ((present.st_mode & 07777U) != wanted.mode && ::fchmod(file, wanted.mode) != 0) {
      fail("keep the mode in", path_);
    }
    const std::array<timespec, 2> times{model.accessed(), to_timespec(modified)};
    if (::futimens(file, times.data()) != 0) fail("keep the times in", path_);
#if defined(__APPLE__)
    if (!copy_flags(model.descriptor(), file)) fail("keep the flags in", path_);
    // Last, since it may deny all of the above.
    if (!copy_access_list(model.descriptor(), file)) fail("keep the access list in", path_);
#endif
  }

  void close() override {
    if (!write_back_.wait(descriptor_.get())) fail("write", path_);
    if (::close(descriptor_.release()) != 0 && errno != EINTR) fail("write", path_);
  }

 private:
  Descriptor descriptor_;
  std::string path_;
  EarlyWriteBack write_back_;
};

}  // namespace

void fail(std::string_view operation, const std::string& path, int error) {
  throw Error(cause_of(error), operation, path, std::generic_category().message(error));
}

timespec to_timespec(std::int64_t nanoseconds) {
  const std::int64_t fraction = (nanoseconds % kSecond + kSecond) % kSecond;  // also before 1970
  return {static_cast<time_t>((nanoseconds - fraction) / kSecond), static_cast<long>(fraction)};
}

bool examine(int descriptor, const char* path, int flags, Status& status, timespec* accessed) {
#if defined(STATX_MNT_ID)
  if (examine_with_mount(descriptor, path, flags, status, accessed)) return true;
  if (errno != ENOSYS && errno != EPERM) return false;  // old containers forbid the call
#endif
  struct stat info {};
  if ((*path == 0 ? ::fstat(descriptor, &info) : ::fstatat(descriptor, path, &info, flags)) != 0) {
    return false;
  }
  status = {.type = type_of(info.st_mode),
            .device = static_cast<std::uint64_t>(info.st_dev),
            .id = info.st_ino,
            .size = static_cast<std::uint64_t>(info.st_size),
            .modified = nanoseconds(info.st_mtim),
            .changed = nanoseconds(info.st_ctim),
            .mode = info.st_mode & 07777U,
            .owner = info.st_uid,
            .group = info.st_gid,
            .links = static_cast<std::uint32_t>(info.st_nlink)};
#if defined(__APPLE__)
  status.born = nanoseconds(info.st_birthtimespec);
  status.is_placeholder = status.type == FileType::file && (info.st_flags & SF_DATALESS) != 0;
  status.is_locked = (info.st_flags & (UF_IMMUTABLE | SF_IMMUTABLE | UF_APPEND | SF_APPEND)) != 0;
#endif
  if (accessed != nullptr) *accessed = info.st_atim;
  return true;
}

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

Descriptor open_descriptor(const std::string& path, int flags, std::string_view operation) {
  const int number =
      retry_interrupted([&] { return ::open(path.c_str(), flags | O_CLOEXEC, 0666); });
  if (number < 0) fail(operation, path);
  return Descriptor(number);
}

#if defined(__linux__)
bool can_flush_at_once(int descriptor) {
  constexpr std::uint32_t kZfs = 0x2fc12fc1;
  return is_on(descriptor, {EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC, BTRFS_SUPER_MAGIC, F2FS_SUPER_MAGIC,
                            TMPFS_MAGIC, OVERLAYFS_SUPER_MAGIC, kZfs});
}
#endif

void give_to_folder_owner(const std::string& path) {
  struct stat folder {};
  if (::geteuid() != 0 || ::stat(path.substr(0, path.rfind('/') + 1).c_str(), &folder) != 0) return;
  // Where root may not do this (a squashed share, FAT), the mount decides the owner anyway.
  [[maybe_unused]] const int ignored = ::lchown(path.c_str(), folder.st_uid, folder.st_gid);
}

std::unique_ptr<File> open_file(const std::string& path, bool unshared) {
  constexpr int kFlags = O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_NOCTTY;
#if defined(O_NOATIME)
  // Only a file's owner may ask for this.
  if (const int number = ::open(path.c_str(), kFlags | O_CLOEXEC | O_NOATIME); number >= 0) {
    return std::make_unique<PosixFile>(Descriptor(number), path, unshared);
  }
  if (errno != EPERM && errno != EINTR) fail("read", path);
#endif
  return std::make_unique<PosixFile>(open_descriptor(path, kFlags, "read"), path, unshared);
}

void append_to(const std::string& path, std::string_view bytes) {
  Descriptor descriptor = open_descriptor(path, O_WRONLY | O_APPEND | O_NOFOLLOW, "append to");
  const int number = descriptor.get();
  PosixNewFile file(std::move(descriptor), path);
  file.append(bytes);
  if (retry_interrupted([&] { return ::fsync(number); }) != 0) fail("flush", path);
  file.close();
}

std::unique_ptr<NewFile> create_file(const std::string& path, bool for_folder_owner) {
  Descriptor descriptor = open_descriptor(path, O_WRONLY | O_CREAT | O_EXCL, "create");
  if (for_folder_owner) give_to_folder_owner(path);
  return std::make_unique<PosixNewFile>(std::move(descriptor), path);
}

}  // namespace paths_align::os::posix
