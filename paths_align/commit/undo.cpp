#include "commit/undo.h"

#include <algorithm>
#include <mutex>

#include "commit/swap.h"
#include "store/outcome.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/parallel.h"
#include "support/text.h"

namespace paths_align::commit {
namespace {

struct Restored {
  bool changed = false;
  std::optional<Report::Problem> problem;
};

class Restorer {
 public:
  Restorer(const Context& context, RunNumber run, bool dry_run)
      : fs_(context.fs),
        location_(context.location),
        folder_(context.state.run_folder(run)),
        dry_run_(dry_run) {}

  Restored restore(const Entry& entry) const {
    try {
      return entry.method == Method::database ? restore_values(entry) : restore_file(entry);
    } catch (const store::Error& error) {
      return {false, Report::Problem{entry.key, error.kind(), error.what()}};
    } catch (const os::Error& error) {
      return {false, problem_from(error, entry.key)};
    }
  }

 private:
  Restored restore_values(const Entry& entry) const {
    const store::Applied applied = edit_database(fs_, folder_, entry, location_.absolute(entry.key),
                                                 store::Direction::backward, dry_run_);
    if (applied.left == 0) return {applied.changed > 0};
    return {applied.changed > 0,
            Report::Problem{entry.key, "changed",
                            counted(applied.left, "value") +
                                " changed since that run and stayed so. To move the paths there "
                                "back, run paths_migrate NEW OLD"}};
  }

  Restored restore_file(const Entry& entry) const {
    const std::string target = location_.absolute(entry.key);
    const std::optional<Hash> now = content_hash(fs_, target);
    const bool was_created = entry.method == Method::create;
    if (was_created ? !now : now == entry.old_hash) return {};
    if (now != entry.new_hash) return changed_since(entry);
    if (was_created) {
      if (!dry_run_) fs_.remove(target);
      return {true};
    }

    const std::string original = original_file(folder_, entry);
    if (content_hash(fs_, original) != entry.old_hash) {
      return {false, Report::Problem{entry.key, "state",
                                     "its original, " + original +
                                         ", is damaged or gone, so it was left. To move the paths "
                                         "in it back, run paths_migrate NEW OLD"}};
    }
    if (dry_run_ || swap_back(entry, original, target)) return {true};
    return changed_since(entry);
  }

  bool swap_back(const Entry& entry, const std::string& original, const std::string& target) const {
    try {
      return swap_in(fs_, original, target, {entry.new_hash}, entry.method == Method::exchange);
    } catch (const os::Error& error) {
      // The workspace may have moved to a file system that cannot exchange.
      if (error.cause() != os::Cause::unsupported || entry.method == Method::rename) throw;
    }
    return swap_in(fs_, original, target, {entry.new_hash}, false);
  }

  static Restored changed_since(const Entry& entry) {
    return {false, Report::Problem{entry.key, "changed",
                                   "it was changed or removed since that run, so it was left. To "
                                   "move the paths in it back, run paths_migrate NEW OLD"}};
  }

  os::FileSystem& fs_;
  const selection::Location& location_;
  std::string folder_;
  bool dry_run_;
};

Undone restore_all(const Context& context, RunNumber run, const Journal& journal, bool dry_run) {
  const Restorer restorer(context, run, dry_run);
  const std::vector<Entry>& entries = journal.entries;
  Undone undone;
  std::mutex mutex;
  // One database may have several entries, which come off last first.
  for (const bool databases : {true, false}) {
    parallel_for(entries.size(), databases ? 1 : context.jobs, 64,
                 [&](std::size_t index, unsigned) {
                   const Entry& entry = entries[entries.size() - 1 - index];
                   if ((entry.method == Method::database) != databases) return;
                   Restored result = restorer.restore(entry);
                   const std::scoped_lock lock(mutex);
                   if (result.changed) undone.restored.push_back({entry.key, entry.replacements});
                   if (result.problem) undone.problems.push_back(std::move(*result.problem));
                 });
  }
  return undone;
}

}  // namespace

Undone undo(const Context& context, RunNumber run, Phase phase, const Journal& journal,
            bool dry_run) {
  if (dry_run) return restore_all(context, run, journal, true);
  os::FileSystem& fs = context.fs;
  StateFolder& state = context.state;
  const std::string undoing = state.journal_file(run, Phase::undoing);
  const std::string memory = join(state.run_folder(run), "memory");

  fs.create_directory(state.run_folder(run));
  write_file(fs, memory, journal.memory_before);
  if (phase == Phase::done) fs.rename(state.journal_file(run, Phase::done), undoing);
  fs.flush({memory}, {state.runs_folder(), state.run_folder(run)});

  Undone undone = restore_all(context, run, journal, false);
  state.install_memory(memory, journal.memory_before);
  std::vector<std::string> folders = folders_of(context, run, journal.entries);
  std::erase_if(folders, [&](const std::string& folder) {
    return fs.target_status(folder).type != os::FileType::directory;  // deleted since that run
  });
  fs.flush({}, folders);

  const auto may_pass = [](const Report::Problem& problem) {
    return problem.kind != "changed" && problem.kind != "state";
  };
  if (std::ranges::any_of(undone.problems, may_pass)) {
    fs.rename(undoing, state.journal_file(run, Phase::done));
  } else {
    fs.remove(undoing);
  }
  fs.flush({}, {state.runs_folder()});
  state.look_at_runs();
  state.remove_leftovers(context.jobs);
  return undone;
}

}  // namespace paths_align::commit
