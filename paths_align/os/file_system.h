#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>
#include "os/system.h"

// Everything the library asks of a file system. Tests wrap it to fail calls and to drop what was
// not flushed. Paths are absolute UTF-8 (any bytes on POSIX), and `/` is a separator on every OS.
// Calls may come from several threads at once, and throw os::Error.
namespace paths_align::os {

enum class Cause {
  missing,
  denied,
  busy,          // another process holds the file
  other_device,  // a rename or link would cross file systems
  unsupported,
  other,
};

class Error : public std::runtime_error {
 public:
  // Reads "cannot <operation> <path>: <the OS's reason>".
  Error(Cause cause, std::string_view operation, const std::string& path, const std::string& reason)
      : std::runtime_error("cannot " + std::string(operation) + " " + path + ": " + reason),
        cause_(cause) {}
  Cause cause() const { return cause_; }

 private:
  Cause cause_;
};

// What `ask` returns, or `otherwise` if the system refuses to answer.
template <typename Answer, typename Ask>
Answer answer_or(Answer otherwise, Ask ask) {
  try {
    return ask();
  } catch (const Error&) {
    return otherwise;
  }
}

// `link` is a symbolic link or a junction.
enum class FileType { missing, file, directory, link, other };

struct Status {
  FileType type = FileType::missing;
  std::uint64_t device = 0;
  std::uint64_t id = 0;  // unique on the device
  std::uint64_t size = 0;
  std::int64_t modified = 0;  // nanoseconds since 1970
  std::int64_t changed = 0;   // likewise; moves with any change, and programs do not set it
  std::uint32_t mode = 0;     // permission bits; on Windows, the attributes that a copy keeps
  std::uint32_t owner = 0;    // 0 on Windows
  std::uint32_t group = 0;
  std::uint32_t links = 0;  // how many names it has
  std::uint64_t mount = 0;  // tells two mounts of one device apart; 0 where the OS does not say
  std::int64_t born = 0;    // like `modified`; 0 where the OS does not say
  bool is_placeholder =
      false;               // a file whose content is in the cloud: to read it is to download it
  bool is_locked = false;  // a flag of its own forbids replacing it

  bool operator==(const Status&) const = default;
};

struct DirectoryEntry {
  std::string name;
  FileType type = FileType::missing;
  bool is_placeholder = false;  // as in Status
};

// Closed when destroyed.
class File {
 public:
  virtual ~File() = default;

  // As it was when the file was opened for reading.
  virtual const Status& status() const = 0;
  // Returns less than `size` only at the end of the file.
  virtual std::size_t read(std::uint64_t offset, char* buffer, std::size_t size) = 0;
  // Where data may next be found, at or after `offset`. Up to there is a hole, which reads as NULs.
  virtual std::uint64_t skip_hole(std::uint64_t offset) { return offset; }
  // For open_unshared(): whether a writer has asked for the file since.
  virtual bool has_waiting_writer() = 0;
};

class NewFile {
 public:
  virtual ~NewFile() = default;

  // Before any of another file's text is appended: keeps out whoever may not read that file. Only
  // Windows has work to do, since elsewhere the folders of create_directory() are private.
  virtual void keep_as_private_as(const std::string& /*original*/) {}
  virtual void append(std::string_view bytes) = 0;
  // After the last append: takes mode, owner, ACL, extended attributes and times from `original`,
  // but `modified` as the modification time. Cause::denied if something cannot be kept.
  virtual void imitate(const File& original, std::int64_t modified) = 0;
  // Reports a late write error, which the destructor would hide.
  virtual void close() = 0;
};

// Held until it is destroyed or its process dies. Child processes do not inherit it.
class Lock {
 public:
  virtual ~Lock() = default;
};

class FileSystem {
 public:
  virtual ~FileSystem() = default;

  virtual System system() const { return kThisSystem; }
  virtual std::vector<Process> processes(std::uint32_t only) { return running_processes(only); }

  // Does not follow a link in the last name. A path that does not exist is no error.
  virtual Status status(const std::string& path) = 0;
  bool exists(const std::string& path) { return status(path).type != FileType::missing; }
  bool is_file(const std::string& path) { return status(path).type == FileType::file; }
  bool is_folder(const std::string& path) { return status(path).type == FileType::directory; }
  bool is_link(const std::string& path) { return status(path).type == FileType::link; }
  // Follows every link. A dangling link or a loop is `missing`.
  virtual Status target_status(const std::string& path) = 0;
  // The path with every link followed, or nothing if that fails.
  virtual std::optional<std::string> real_path(const std::string& path) = 0;
  // In any order, without `.` and `..`.
  virtual std::vector<DirectoryEntry> list(const std::string& directory) = 0;
  virtual std::string read_link(const std::string& path) = 0;

  // Opens a regular file for reading. Never blocks on a FIFO, follows no link in the last name and
  // keeps nobody else from using the file.
  virtual std::unique_ptr<File> open(const std::string& path) = 0;
  // The same, but Cause::busy if the OS says that the file is open for writing. Where the OS can,
  // it holds writers off until the file is closed.
  virtual std::unique_ptr<File> open_unshared(const std::string& path) = 0;
  // Without writing anything: throws if the directory's entries may not be replaced.
  virtual void check_writable(const std::string& directory) = 0;
  // Whether this process may give a file of its own this owner and, if one is given, this group.
  virtual bool may_assign(std::uint32_t owner, std::optional<std::uint32_t> group) = 0;
  // Whether another process has the folder itself open, so that it cannot be renamed.
  virtual bool is_held(const std::string& /*folder*/) { return false; }

  // Fails if the path exists. Unless `imitate` follows, pass `for_folder_owner` so that a run as
  // root leaves nothing that the workspace's owner cannot use.
  virtual std::unique_ptr<NewFile> create(const std::string& path, bool for_folder_owner) = 0;
  // Private to the owner of its parent. On Windows it inherits its parent's access list instead, as
  // accounts named in it would be strangers on the next computer. False if the path exists.
  virtual bool create_directory(const std::string& path) = 0;
  // As open as any folder that the user makes there. False if the path exists.
  virtual bool create_plain_directory(const std::string& path) = 0;
  // A symbolic link with the owner and modification time of `original`.
  virtual void create_link(const std::string& path, const std::string& target,
                           const Status& original) = 0;
  // False if that fails, as it does on FAT and in cloud folders.
  virtual bool hard_link(const std::string& existing, const std::string& path) = 0;
  // Atomic. Replaces `to`, even a read-only one. Waits about 2 s for a holder to let go.
  virtual void rename(const std::string& from, const std::string& to) = 0;
  // Renames a file, a link or a folder. False, with nothing done, if `to` exists. If this process
  // works in the folder, it goes along.
  virtual bool rename_unless_taken(const std::string& from, const std::string& to) = 0;
  // Atomically swaps two names. Cause::unsupported, with nothing done, where that cannot be.
  virtual void exchange(const std::string& a, const std::string& b) = 0;
  // A file (even a read-only one, and leaving its other hard links as they are), a link or an
  // empty directory. A path that does not exist is no error.
  virtual void remove(const std::string& path) = 0;

  // Adds to the end of a file that others may be appending to as well, and flushes it.
  virtual void append_to(const std::string& path, std::string_view bytes) = 0;
  // Gives other processes time to finish with a file.
  virtual void wait(std::chrono::milliseconds time) = 0;

  // One barrier: on return, the content of these closed files, all made by create(), and the
  // entries of these directories survive a power cut. All are on one file system.
  virtual void flush(const std::vector<std::string>& files,
                     const std::vector<std::string>& directories) = 0;

  // Creates the file if need be. Null if another holder, even in this process, has it.
  virtual std::unique_ptr<Lock> try_lock(const std::string& path) = 0;
};

FileSystem& native_file_system();

// Gives a file, link or folder this Status::modified. It is no part of FileSystem since it follows
// the clock, not the steps of a run.
void set_modified(const std::string& path, std::int64_t time);

}  // namespace paths_align::os
