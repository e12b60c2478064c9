#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "commit/barrier.h"
#include "commit/state_folder.h"
#include "plan/operation.h"

namespace paths_align::commit {

// Each worker fills a folder of its own, since the OS creates one file at a time in a folder.
inline constexpr std::uint32_t kSlotsPerBlock = 512;

// Where the files of one run are. A slot holds an operation's new content until that is swapped
// in, and the displaced file afterwards.
struct RunFolders {
  std::string own;  // in the state folder
  const Journal& journal;

  std::string copies() const { return join(own, "copies"); }
  std::string copies_in(plan::PlaceId place) const {
    return join(journal.places.at(place).folder, journal.staging_name);
  }
  std::string copies_for(const plan::Operation& operation) const {
    return operation.is_staged_in_place ? copies_in(operation.file.place) : copies();
  }
  std::string slot(const plan::Operation& operation) const;
};

// Throws the Failure that ends a run whose new content cannot be written.
[[noreturn]] void fail_to_stage(const os::Error& error);

// Fills a run's folders, which it makes when they are first needed. Touches nothing of the user's.
class Staging final : public plan::Staging {
 public:
  // `on_first_use` is called once, before anything is written.
  Staging(const Context& context, RunNumber run, const Journal& journal,
          std::function<void()> on_first_use);

  std::unique_ptr<os::NewFile> create_file(unsigned worker, plan::Operation& operation) override;
  void create_link(unsigned worker, plan::Operation& operation, const std::string& target) override;
  void reserve_slot(unsigned worker, plan::Operation& operation) override;
  void add_to_record(unsigned worker, plan::Operation& operation, std::string_view piece) override;

  bool was_used() const { return was_used_; }
  // Closes the records, and returns all that has to be flushed. Nothing may be staged afterwards.
  Barrier close();
  void abandon() { workers_.clear(); }

 private:
  struct Worker {
    std::map<Barrier::Disk, std::uint32_t> next_slot;
    std::string record_name;
    std::unique_ptr<os::NewFile> records;
    std::string unwritten;
    std::uint64_t size = 0;
  };

  void make_run_folder();
  void make_copies_folder(const plan::Operation& operation);
  void open_records(Worker& worker);

  os::FileSystem& fs_;
  const StateFolder& state_;
  RunNumber run_;
  RunFolders folders_;
  std::function<void()> on_first_use_;
  std::vector<Worker> workers_;

  std::mutex mutex_;
  bool was_used_ = false;
  std::vector<std::string> folders_elsewhere_;
  std::uint32_t next_block_ = 0;
  std::uint32_t next_record_file_ = 0;
  Barrier unflushed_;
};

}  // namespace paths_align::commit
