#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/file_system.h"
#include "select/location.h"

namespace paths_align::commit {

using RunNumber = std::uint32_t;

// The ending of a journal's name says how far its run has come.
enum class Phase { pending, done, undoing };

// <workspace>/.paths_align: where things are in it, its lock, and which runs it holds.
class StateFolder {
 public:
  // Only reads. Throws Failure if the folder is a link or of a newer version.
  StateFolder(os::FileSystem& fs, const selection::Location& location);

  // Creates what is missing, and waits for another run to end. `check_cancelled` may throw.
  void lock(std::chrono::milliseconds patience, const std::function<void()>& check_cancelled);

  const std::string& path() const { return path_; }
  std::string memory_file() const;
  std::string dialogues_file() const;
  std::string runs_folder() const;
  std::string run_folder(RunNumber run) const;
  std::string journal_file(RunNumber run, Phase phase) const;

  // The runs in that phase, oldest first, as of construction or the last look.
  std::vector<RunNumber> runs(Phase phase) const;
  bool is_interrupted() const {
    return !runs(Phase::pending).empty() || !runs(Phase::undoing).empty();
  }
  RunNumber next_run() const;
  void look_at_runs();

  // Deletes the folders of runs that have no journal: abandoned, undone or pruned ones.
  void remove_leftovers(unsigned jobs);
  // For a run that changes nothing else. Atomic and flushed.
  void save_memory(std::string_view text);
  // Puts a flushed file in the memory's place; for the empty memory, removes it.
  void install_memory(const std::string& staged, std::string_view text);

 private:
  void check_version() const;
  void create_file_once(std::string_view name, std::string_view content);

  os::FileSystem& fs_;
  std::string path_;
  std::unique_ptr<os::Lock> lock_;
  std::vector<std::string> run_names_;
};

}  // namespace paths_align::commit
