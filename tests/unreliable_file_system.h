#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "os/file_system.h"

namespace paths_align::test {

// The real file system, for one thread, with a file that is busy and a process that may be killed.
class UnreliableFileSystem : public os::FileSystem {
 public:
  std::string busy_ending;         // a path that ends so is open for writing elsewhere
  std::optional<int> writes_left;  // after so many more, every change to the disk fails
  bool was_killed = false;

  os::Status status(const std::string& path) override { return real_.status(path); }
  os::Status target_status(const std::string& path) override { return real_.target_status(path); }
  std::optional<std::string> real_path(const std::string& path) override {
    return real_.real_path(path);
  }
  std::vector<os::DirectoryEntry> list(const std::string& path) override {
    return real_.list(path);
  }
  std::string read_link(const std::string& path) override { return real_.read_link(path); }
  std::unique_ptr<os::File> open(const std::string& path) override { return real_.open(path); }
  std::unique_ptr<os::File> open_unshared(const std::string& path) override {
    if (!busy_ending.empty() && path.ends_with(busy_ending))
      throw os::Error(os::Cause::busy, "replace", path, "it is open for writing");
    return real_.open(path);
  }
  void check_writable(const std::string& path) override { real_.check_writable(path); }
  bool may_assign(std::uint32_t owner, std::optional<std::uint32_t> group) override {
    return real_.may_assign(owner, group);
  }
  std::unique_ptr<os::NewFile> create(const std::string& path, bool for_owner) override {
    return writing().create(path, for_owner);
  }
  bool create_directory(const std::string& path) override {
    return writing().create_directory(path);
  }
  bool create_plain_directory(const std::string& path) override {
    return writing().create_plain_directory(path);
  }
  void create_link(const std::string& path, const std::string& target,
                   const os::Status& original) override {
    writing().create_link(path, target, original);
  }
  bool hard_link(const std::string& existing, const std::string& path) override {
    return writing().hard_link(existing, path);
  }
  void rename(const std::string& from, const std::string& to) override {
    writing().rename(from, to);
  }
  bool rename_unless_taken(const std::string& from, const std::string& to) override {
    return writing().rename_unless_taken(from, to);
  }
  void exchange(const std::string& a, const std::string& b) override { writing().exchange(a, b); }
  void remove(const std::string& path) override { writing().remove(path); }
  void append_to(const std::string& path, std::string_view bytes) override {
    writing().append_to(path, bytes);
  }
  void wait(std::chrono::milliseconds /*time*/) override {}
  // A kill loses nothing that was written, so there is no need to wait for the disk.
  void flush(const std::vector<std::string>& /*files*/,
             const std::vector<std::string>& /*directories*/) override {}
  std::unique_ptr<os::Lock> try_lock(const std::string& path) override {
    return real_.try_lock(path);
  }

 private:
  os::FileSystem& writing() {
    was_killed = writes_left && (*writes_left)-- <= 0;
    if (was_killed) throw std::logic_error("killed");
    return real_;
  }

  os::FileSystem& real_ = os::native_file_system();
};

}  // namespace paths_align::test
