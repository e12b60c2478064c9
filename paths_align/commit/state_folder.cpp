#include "commit/state_folder.h"

#include <algorithm>
#include <array>
#include <thread>
#include <utility>

#include "support/failure.h"
#include "support/files.h"
#include "support/lists.h"
#include "support/text.h"

namespace paths_align::commit {
namespace {

constexpr unsigned kVersion = 2;
constexpr std::string_view kElsewhere = "elsewhere";
constexpr std::array<std::string_view, 3> kEndings{".pending", ".done", ".undoing"};

std::string journal_name(RunNumber run, Phase phase) {
  return std::to_string(run) + std::string(kEndings.at(static_cast<std::size_t>(phase)));
}

std::optional<RunNumber> number_of(std::string_view name) {
  return to_number<RunNumber>(take_until(name, '.'));
}

}  // namespace

StateFolder::StateFolder(os::FileSystem& fs, std::string path) : fs_(fs), path_(std::move(path)) {
  if (!is_real_folder(path_)) return;
  try {
    checked_version();
    look_at_runs();
  } catch (const os::Error& error) {
    if (error.cause() != os::Cause::denied) throw;
    throw Failure(ProblemKind::io,
                  std::string(error.what()) + ". If another account or computer made " + path_ +
                      ", take ownership of it, or move it away and lose only undo and the memory "
                      "of earlier roots");
  }
}

// Whatever is written or pruned through a link would land somewhere else.
bool StateFolder::is_real_folder(const std::string& path) const {
  const os::FileType type = fs_.status(path).type;
  if (type == os::FileType::directory || type == os::FileType::missing) {
    return type == os::FileType::directory;
  }
  throw Failure(ProblemKind::state,
                path + " is a link or a file, not a folder. Move it away and run again", path_);
}

unsigned StateFolder::checked_version() const {
  const std::string text = read_file(fs_, join(path_, "version")).value_or("");
  const unsigned version =
      to_number<unsigned>(text.substr(0, text.find_first_of("\r\n"))).value_or(0);
  if (version > kVersion) {
    throw Failure(ProblemKind::state,
                  "a newer release wrote this folder (version " + std::to_string(version) +
                      "). Upgrade paths_align",
                  path_);
  }
  return version;
}

void StateFolder::lock(std::chrono::milliseconds patience,
                       const std::function<void()>& check_cancelled) {
  fs_.create_directory(path_);
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (!(lock_ = fs_.try_lock(join(path_, "lock")))) {
    check_cancelled();
    if (std::chrono::steady_clock::now() >= deadline) {
      throw Failure(ProblemKind::busy,
                    "another paths_align or paths_migrate is still at work with " + path_ +
                        ". Let it finish and run again");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  // The other run may have been a newer release. These files are not flushed: one that a power
  // cut left short is simply written again.
  const unsigned version = checked_version();
  if (fs_.status(join(path_, ".gitignore")).size < 2)
    write_file(fs_, join(path_, ".gitignore"), "*\n");
  if (version < kVersion) write_file(fs_, join(path_, "version"), std::to_string(kVersion) + "\n");
  look_at_runs();
}

std::string StateFolder::memory_file() const { return join(path_, "memory.json"); }
std::string StateFolder::runs_folder() const { return join(path_, "runs"); }

std::string StateFolder::run_folder(RunNumber run) const {
  return join(runs_folder(), std::to_string(run));
}

std::string StateFolder::journal_file(RunNumber run, Phase phase) const {
  return join(runs_folder(), journal_name(run, phase));
}

void StateFolder::look_at_runs() {
  run_names_.clear();
  if (!is_real_folder(runs_folder())) return;
  for (os::DirectoryEntry& entry : fs_.list(runs_folder())) {
    if (number_of(entry.name)) run_names_.push_back(std::move(entry.name));
  }
}

std::vector<RunNumber> StateFolder::runs(Phase phase) const {
  std::vector<RunNumber> numbers;
  for (const std::string& name : run_names_) {
    const RunNumber run = number_of(name).value_or(0);
    if (name == journal_name(run, phase)) numbers.push_back(run);
  }
  std::ranges::sort(numbers);
  return numbers;
}

std::vector<RunNumber> StateFolder::all_runs() const {
  std::vector<RunNumber> all;
  for (const Phase phase : {Phase::pending, Phase::done, Phase::undoing}) add_all(all, runs(phase));
  std::ranges::sort(all);
  return all;
}

RunNumber StateFolder::next_run() const {
  RunNumber last = 0;
  for (const std::string& name : run_names_) last = std::max(last, number_of(name).value_or(0));
  return last + 1;
}

void StateFolder::save_journal(RunNumber run, Phase phase, const Journal& journal) const {
  write_by_rename(fs_, join(run_folder(run), "journal"), journal_file(run, phase),
                  to_text(journal));
  fs_.flush({}, {runs_folder(), run_folder(run)});
}

void StateFolder::remove_abandoned(unsigned jobs) {
  for (const std::string& name : run_names_) {
    const auto is_its_journal = [&](const std::string& other) {
      return other.starts_with(name + ".");
    };
    if (name.find('.') != std::string::npos || std::ranges::any_of(run_names_, is_its_journal))
      continue;
    try {
      remove_run_folder(join(runs_folder(), name), jobs);
    } catch (const os::Error&) {
      continue;  // it only takes space, and the next run tries again
    }
  }
}

void StateFolder::note_folders_elsewhere(RunNumber run,
                                         const std::vector<std::string>& folders) const {
  std::string text;
  for (const std::string& folder : folders) text += escape_bytes(folder) + '\n';
  const std::string file = join(run_folder(run), kElsewhere);
  write_by_rename(fs_, file + ".new", file, text);
  fs_.flush({}, {run_folder(run), runs_folder(), path_, std::string(parent_of(path_))});
}

void StateFolder::remove_run_folder(const std::string& folder, unsigned jobs) {
  const std::string elsewhere = read_file(fs_, join(folder, kElsewhere)).value_or("");
  for (const std::string_view line : split(elsewhere, '\n')) {
    const std::string other = with_slashes(unescape_bytes(line));
    if (name_of(other).starts_with(kStagingPrefix)) remove_tree(fs_, other, jobs);
  }
  remove_tree(fs_, folder, jobs);
}

void StateFolder::save_memory(std::string_view text) {
  const std::string staged = memory_file() + ".new";
  write_file(fs_, staged, text);
  fs_.flush({staged}, {std::string(parent_of(path_))});
  install_memory(staged, text);
  fs_.flush({}, {path_});
}

void StateFolder::install_memory(const std::string& staged, std::string_view text) {
  fs_.rename(staged, memory_file());
  if (text.empty()) fs_.remove(memory_file());
}

}  // namespace paths_align::commit
