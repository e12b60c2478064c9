#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "os/file_system.h"
#include "plan/operation.h"

namespace paths_align::commit {

// Gathers what must be safe from a power cut before a run goes on, and flushes each disk once.
class Barrier {
 public:
  // Any number that is the same only for things on one file system.
  using Disk = std::uint64_t;
  static constexpr Disk kStateDisk = 0;
  // Where the operation is staged, which is also where its file is.
  static Disk disk_of(const plan::Operation& operation) {
    return operation.is_staged_in_place ? operation.file.place + 1 : kStateDisk;
  }

  explicit Barrier(os::FileSystem& fs) : fs_(fs) {}

  void add_file(Disk disk, std::string file) { disks_[disk].files.push_back(std::move(file)); }
  void add_folder(Disk disk, std::string folder) { disks_[disk].folders.insert(std::move(folder)); }
  // Asks which disk the folder is on.
  void add_folder(const std::string& folder);
  // Flushes all that was added, and forgets it.
  void pass();

 private:
  struct Unflushed {
    std::vector<std::string> files;
    std::set<std::string> folders;
  };

  os::FileSystem& fs_;
  std::map<Disk, Unflushed> disks_;
};

}  // namespace paths_align::commit
