#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "commit/journal.h"
#include "os/file_system.h"
#include "paths_align/report.h"

namespace paths_align::commit {

// Begins the name of each folder that a run makes outside its state folder.
inline constexpr std::string_view kStagingPrefix = ".paths_align-staging-";

// The ending of a journal's name says how far its run has come. Only version 1 wrote `undoing`.
enum class Phase { pending, done, undoing };

// A workspace's .paths_align, or the user's state folder: where things are in it, its lock, and
// which runs it holds.
class StateFolder {
 public:
  // Only reads. Throws Failure if the folder is a link or of a newer version.

  StateFolder(os::FileSystem& fs, std::string path);

  // Creates the folder, in one that exists, and waits for another run to end. `check_cancelled`
  // may throw.
  void lock(std::chrono::milliseconds patience, const std::function<void()>& check_cancelled);

  const std::string& path() const { return path_; }

  std::string memory_file() const;
  std::string runs_folder() const;
  std::string run_folder(RunNumber run) const;
  std::string journal_file(RunNumber run, Phase phase) const;

  // The runs in that phase, oldest first, as of construction or the last look.
  std::vector<RunNumber> runs(Phase phase) const;
  std::vector<RunNumber> all_runs() const;
  bool is_interrupted() const {
    return !runs(Phase::pending).empty() || !runs(Phase::undoing).empty();
  }
  RunNumber next_run() const;
  void look_at_runs();

  // Atomic and flushed.
  void save_journal(RunNumber run, Phase phase, const Journal& journal) const;
  // Deletes the folders of runs that have no journal: abandoned, undone or pruned ones.
  void remove_abandoned(unsigned jobs);
  // Notes a folder that the run is about to make on another disk, so that it is deleted as well.
  void note_folders_elsewhere(RunNumber run, const std::vector<std::string>& folders) const;
  // For a run that changes nothing else. Atomic and flushed.
  void save_memory(std::string_view text);
  // Puts a flushed file in the memory's place; for the empty memory, removes it.
  void install_memory(const std::string& staged, std::string_view text);

 private:
  bool is_real_folder(const std::string& path) const;
  unsigned checked_version() const;
  void remove_run_folder(const std::string& folder, unsigned jobs);

  os::FileSystem& fs_;
  std::string path_;

  std::unique_ptr<os::Lock> lock_;
  std::vector<std::string> run_names_;
};

// What committing, recovering and undoing work with.
struct Context {
  os::FileSystem& fs;
  StateFolder& state;
  unsigned jobs;
  Report& report;  // hears of text that another program wrote to a replaced file
  // Sees each journal that is read, before anything is done by it. It may say where the places are
  // now, and throws std::invalid_argument, with the cause, if the journal is not to be trusted.
  std::function<void(Journal&)> vet = [](Journal&) {};
  // Whether an earlier run is about the same project as this journal. Each keeps its own few runs.
  std::function<bool(const Journal&, RunNumber)> is_same_project = [](const Journal&, RunNumber) {
    return true;
  };
};

}  // namespace paths_align::commit
