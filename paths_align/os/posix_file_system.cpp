#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/filesystem/operations.hpp>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "os/file_system.h"
#include "os/posix_file.h"

#if defined(__linux__)
#include <sys/syscall.h>
#include <sys/xattr.h>
#endif

namespace paths_align::os {
namespace {

using posix::Descriptor;
using posix::fail;
using posix::open_descriptor;
using posix::retry_interrupted;

Status examine(const std::string& path, int flags) {
  Status status;
  if (path.empty() || posix::examine(AT_FDCWD, path.c_str(), flags, status, nullptr)) return status;
  if (errno == ENOENT || errno == ENOTDIR || errno == ELOOP) return {};
  fail("examine", path);
}

void add_entry(std::vector<DirectoryEntry>& entries, const std::string& directory,
               std::string_view name, unsigned char type) {
  if (name == "." || name == "..") return;
  DirectoryEntry& entry = entries.emplace_back(DirectoryEntry{std::string(name), FileType::other});
  if (type == DT_REG) entry.type = FileType::file;
  if (type == DT_DIR) entry.type = FileType::directory;
  if (type == DT_LNK) entry.type = FileType::link;
  if (type == DT_UNKNOWN) {
    entry.type = examine(directory + "/" + entry.name, AT_SYMLINK_NOFOLLOW).type;
  }
#if defined(__APPLE__)
  entry.is_placeholder = entry.type == FileType::file &&
                         examine(directory + "/" + entry.name, AT_SYMLINK_NOFOLLOW).is_placeholder;
#endif
}

void flush_one(const std::string& path, bool is_directory) {
  const Descriptor file = open_descriptor(path, O_RDONLY | O_NONBLOCK, "flush");
  if (retry_interrupted([&] { return ::fsync(file.get()); }) == 0) return;
  // Some shares have no way to flush a directory, and need none.
  if (!is_directory || (errno != EINVAL && errno != ENOTSUP)) fail("flush", path);
}

bool make_directory(const std::string& path, mode_t mode) {
  if (::mkdir(path.c_str(), mode) != 0) {
    if (errno == EEXIST) return false;
    fail("create", path);
  }
  posix::give_to_folder_owner(path);
  return true;
}

// As Linux numbers them; not every C library declares the names.
enum class Renaming : unsigned { unless_taken = 1, exchange = 2 };

// False, with errno set, on failure.
bool rename_specially([[maybe_unused]] const std::string& from,
                      [[maybe_unused]] const std::string& to, [[maybe_unused]] Renaming how) {
#if defined(__linux__)
  if (::syscall(SYS_renameat2, AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), how) == 0) return true;
#elif defined(__APPLE__)
  const unsigned flags = how == Renaming::exchange ? RENAME_SWAP : RENAME_EXCL;
  if (::renamex_np(from.c_str(), to.c_str(), flags) == 0) return true;
#else
  errno = ENOTSUP;
#endif
  if (errno == EINVAL) errno = ENOTSUP;
  return false;
}

class PosixLock final : public Lock {
 public:
  explicit PosixLock(Descriptor descriptor) : descriptor_(std::move(descriptor)) {}
  // Closing is not enough if the host application has forked meanwhile.
  ~PosixLock() override { ::flock(descriptor_.get(), LOCK_UN); }

 private:
  Descriptor descriptor_;
};

class PosixFileSystem final : public FileSystem {
 public:
  Status status(const std::string& path) override { return examine(path, AT_SYMLINK_NOFOLLOW); }
  Status target_status(const std::string& path) override { return examine(path, 0); }

  std::optional<std::string> real_path(const std::string& path) override {
    const std::unique_ptr<char, void (*)(void*)> real(::realpath(path.c_str(), nullptr), std::free);
    return real ? std::optional<std::string>(real.get()) : std::nullopt;
  }

  std::vector<DirectoryEntry> list(const std::string& directory) override {
    std::vector<DirectoryEntry> entries;
#if defined(__linux__) && defined(__GLIBC__)
    // opendir() would add a stat and a large allocation to each folder.
    const Descriptor folder = open_descriptor(directory, O_RDONLY | O_DIRECTORY, "list");
    alignas(dirent64) std::array<char, 16384> buffer;
    while (const long size = retry_interrupted([&] {
             return ::syscall(SYS_getdents64, folder.get(), buffer.data(), buffer.size());
           })) {
      if (size < 0) fail("list", directory);
      for (long at = 0; at < size;) {
        const auto* entry = reinterpret_cast<const dirent64*>(buffer.data() + at);
        add_entry(entries, directory, entry->d_name, entry->d_type);
        at += entry->d_reclen;
      }
    }
#else
    const std::unique_ptr<DIR, int (*)(DIR*)> folder(::opendir(directory.c_str()), ::closedir);
    if (!folder) fail("list", directory);
    while (const dirent* entry = (errno = 0, ::readdir(folder.get()))) {
      add_entry(entries, directory, entry->d_name, entry->d_type);
    }
    if (errno != 0) fail("list", directory);
#endif
    return entries;
  }

  std::string read_link(const std::string& path) override {
    boost::system::error_code error;
    std::string target = boost::filesystem::read_symlink(path, error).string();
    if (error) fail("read the link", path, error.value());
    return target;
  }

  std::unique_ptr<File> open(const std::string& path) override {
    return posix::open_file(path, false);
  }

  std::unique_ptr<File> open_unshared(const std::string& path) override {
    return posix::open_file(path, true);
  }

  void check_writable(const std::string& directory) override {
    if (::faccessat(AT_FDCWD, directory.c_str(), W_OK | X_OK, AT_EACCESS) != 0) {
      fail("write in", directory);
    }
  }

  bool may_assign(std::uint32_t owner, std::optional<std::uint32_t> group) override {
    if (::geteuid() == 0) return true;
    if (owner != ::geteuid()) return false;
    if (!group || *group == ::getegid()) return true;
    std::vector<gid_t> groups(static_cast<std::size_t>(std::max(::getgroups(0, nullptr), 0)));
    return ::getgroups(static_cast<int>(groups.size()), groups.data()) > 0 &&
           std::count(groups.begin(), groups.end(), *group) > 0;
  }

  std::unique_ptr<NewFile> create(const std::string& path, bool for_folder_owner) override {
    return posix::create_file(path, for_folder_owner);
  }

  bool create_directory(const std::string& path) override {
    if (!make_directory(path, 0700)) return false;
#if defined(__linux__)
    // Staged files would inherit this, and carry it to originals that had no ACL.
    ::lremovexattr(path.c_str(), "system.posix_acl_default");
#endif
    return true;
  }

  bool create_plain_directory(const std::string& path) override {
    return make_directory(path, 0777);
  }

  void create_link(const std::string& path, const std::string& target,
                   const Status& original) override {
    if (::symlink(target.c_str(), path.c_str()) != 0) fail("create", path);
    const Status present = status(path);
    if ((present.owner != original.owner || present.group != original.group) &&
        ::lchown(path.c_str(), original.owner, original.group) != 0) {
      fail("keep the owner in", path);
    }
    set_modified(path, original.modified);
  }

  bool hard_link(const std::string& existing, const std::string& path) override {
    return ::linkat(AT_FDCWD, existing.c_str(), AT_FDCWD, path.c_str(), 0) == 0;
  }

  void rename(const std::string& from, const std::string& to) override {
    if (::rename(from.c_str(), to.c_str()) != 0) fail("replace", to);
  }

  bool rename_unless_taken(const std::string& from, const std::string& to) override {
    if (rename_specially(from, to, Renaming::unless_taken)) return true;
    if (errno == EEXIST) return false;
    if (errno != ENOTSUP && errno != ENOSYS) fail("rename", from);
    if (status(to).type != FileType::missing) return false;
    if (::rename(from.c_str(), to.c_str()) != 0) fail("rename", from);
    return true;
  }

  void exchange(const std::string& a, const std::string& b) override {
    if (!rename_specially(a, b, Renaming::exchange)) fail("replace", b);
  }

  void remove(const std::string& path) override {
    if (::unlink(path.c_str()) == 0 || errno == ENOENT) return;
    const int error = errno;
    if ((error == EISDIR || error == EPERM) && ::rmdir(path.c_str()) == 0) return;
    fail("remove", path, error == EISDIR ? errno : error);
  }

  void append_to(const std::string& path, std::string_view bytes) override {
    posix::append_to(path, bytes);
  }

  void wait(std::chrono::milliseconds time) override { std::this_thread::sleep_for(time); }

  void flush(const std::vector<std::string>& files,
             const std::vector<std::string>& directories) override {
    if (files.empty() && directories.empty()) return;
    const std::string& any = directories.empty() ? files.front() : directories.front();
#if defined(__linux__)
    // syncfs also waits for other programs' data, so a small run does better without it.
    constexpr std::size_t kFew = 32;
    if (files.size() + directories.size() > kFew) {
      const Descriptor handle = open_descriptor(any, O_RDONLY, "flush");
      if (posix::can_flush_at_once(handle.get())) {
        if (::syscall(SYS_syncfs, handle.get()) != 0) fail("flush", any);
        // Before Linux 5.8 syncfs reports no errors; a failing disk is likely to show here too.
        if (!files.empty()) flush_one(files.back(), false);
        return flush_one(any, !directories.empty());
      }
    }
#endif
    for (const std::string& file : files) flush_one(file, false);
    for (const std::string& directory : directories) flush_one(directory, true);
#if defined(__APPLE__)
    // fsync leaves the data in the drive's cache. Shares do not have this call.
    if (::fcntl(open_descriptor(any, O_RDONLY, "flush").get(), F_FULLFSYNC) != 0 &&
        errno != ENOTSUP && errno != EINVAL && errno != ENOTTY) {
      fail("flush", any);
    }
#else
    static_cast<void>(any);
#endif
  }

  std::unique_ptr<Lock> try_lock(const std::string& path) override {
    const bool is_new = status(path).type == FileType::missing;
    Descriptor file = open_descriptor(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK, "lock");
    if (is_new) posix::give_to_folder_owner(path);
    if (::flock(file.get(), LOCK_EX | LOCK_NB) == 0) {
      return std::make_unique<PosixLock>(std::move(file));
    }
    if (errno == EWOULDBLOCK || errno == EINTR) return nullptr;
    fail("lock", path);
  }
};

}  // namespace

FileSystem& native_file_system() {
  static PosixFileSystem instance;
  return instance;
}

void set_modified(const std::string& path, std::int64_t time) {
  const std::array<timespec, 2> times{{{0, UTIME_OMIT}, posix::to_timespec(time)}};
  if (::utimensat(AT_FDCWD, path.c_str(), times.data(), AT_SYMLINK_NOFOLLOW) != 0)
    posix::fail("set the time of", path);
}

}  // namespace paths_align::os
