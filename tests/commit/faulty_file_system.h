#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "commit/sandbox.h"
#include "os/file_system.h"

namespace paths_align::test {

enum class Abilities { exchange, hard_links, neither };

// The real file system, for one thread, with a hook before every call and an account of which
// changes a power cut could still take back.
class FaultyFileSystem final : public os::FileSystem {
 public:
  FaultyFileSystem(const Sandbox& sandbox, Abilities abilities);

  // May throw, to fail the call.
  std::function<void(std::string_view call, const std::string& path)> before_call = [](auto,
                                                                                       auto&) {};
  // This folder of the sandbox is a disk of its own, which no rename and no flush can leave.
  std::string second_disk;
  int ignored_flush = -1;  // counted from 0
  int flushes() const { return flushes_; }

  // What the disk may hold after a crash now: all unflushed changes, none, only the names, all but
  // any one, or only any one. SQLite flushes for itself, so its file is taken as it is.
  std::set<Tree> crash_images() const;

  os::Status status(const std::string& path) override;
  os::Status target_status(const std::string& path) override;
  std::optional<std::string> real_path(const std::string& path) override;
  std::vector<os::DirectoryEntry> list(const std::string& directory) override;
  std::string read_link(const std::string& path) override;
  std::unique_ptr<os::File> open(const std::string& path) override;
  std::unique_ptr<os::File> open_unshared(const std::string& path) override;
  void check_writable(const std::string& directory) override;
  bool may_assign(std::uint32_t owner, std::optional<std::uint32_t> group) override;
  std::unique_ptr<os::NewFile> create(const std::string& path, bool for_folder_owner) override;
  bool create_directory(const std::string& path) override;
  bool create_plain_directory(const std::string& path) override { return create_directory(path); }
  void create_link(const std::string& path, const std::string& target,
                   const os::Status& original) override;
  bool hard_link(const std::string& existing, const std::string& path) override;
  void rename(const std::string& from, const std::string& to) override;
  bool rename_unless_taken(const std::string& from, const std::string& to) override;
  void append_to(const std::string& path, std::string_view bytes) override;
  void wait(std::chrono::milliseconds /*time*/) override {}
  void exchange(const std::string& a, const std::string& b) override;
  void remove(const std::string& path) override;
  void flush(const std::vector<std::string>& files,
             const std::vector<std::string>& directories) override;
  std::unique_ptr<os::Lock> try_lock(const std::string& path) override;

 private:
  class Reading;
  class Writing;
  using Inode = std::shared_ptr<Item>;
  using Entry = std::pair<Inode, std::string>;  // a folder, and a name in it
  using Entries = std::map<Entry, Inode>;       // a null inode removes the name

  // Atomic: either some names change, or a new file gets its content.
  struct Change {
    Entries entries;
    std::set<Inode> unflushed_folders;
    Inode unflushed_content;
    bool is_at_stake = false;

    bool is_flushed() const { return unflushed_folders.empty() && !unflushed_content; }
  };

  std::string key(const std::string& path) const;
  Entry entry(const std::string& path) const;
  Inode inode(const std::string& path) const;
  bool is_on_second_disk(const std::string& path) const;
  void require_one_disk(const std::string& a, const std::string& b) const;
  os::Status on_its_disk(const std::string& path, os::Status status) const;
  void note(const std::vector<std::pair<std::string, Inode>>& names);
  Tree image(const std::function<bool(const Change&)>& survives) const;

  os::FileSystem& real_ = os::native_file_system();
  const Sandbox& sandbox_;
  std::string root_;
  Abilities abilities_;
  int flushes_ = 0;
  Inode top_ = std::make_shared<Item>(Item{os::FileType::directory});
  Entries start_;
  Entries now_;
  std::vector<Change> changes_;
};

}  // namespace paths_align::test
