#include "commit/undo.h"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "os/process.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/text.h"

namespace paths_align::commit {
namespace {

bool stays_inside(std::string_view relative) {
  return std::ranges::all_of(split(relative, '/'), [](std::string_view name) {
    const bool means_more_on_windows = name.find_first_of("\\:") != std::string_view::npos ||
                                       name.ends_with('.') || name.ends_with(' ');
    return !name.empty() && name != "." && name != ".." &&
           name.find('\0') == std::string_view::npos &&
           !(os::is_windows() && means_more_on_windows);
  });
}

// A journal is input like any other: it may come from a stranger's archive.
Journal read_sound_journal(const Context& context, RunNumber run, Phase phase) {
  const std::string file = context.state.journal_file(run, phase);
  Journal journal = read_journal(read_file(context.fs, file).value_or(""));
  if (journal.time == 0) journal.time = context.fs.status(file).modified;  // version 1
  const RunFolders folders{context.state.run_folder(run), journal};
  std::set<std::string> own_folders{folders.own, folders.copies()};
  const std::string& staging = journal.staging_name;
  if (!staging.empty() && (!staging.starts_with(kStagingPrefix) || name_of(staging) != staging ||
                           !stays_inside(staging))) {
    throw std::invalid_argument("it is damaged");
  }
  for (plan::Operation& operation : journal.operations) {
    if (phase != Phase::pending) operation.is_applied = true;
    const plan::Record& record = operation.record;
    if (operation.file.relative.empty() || !stays_inside(operation.file.relative) ||
        (operation.action == plan::Action::rename && !stays_inside(operation.to.relative)) ||
        (!record.file.empty() && !stays_inside(record.file)) ||
        (operation.is_staged_in_place && staging.empty())) {
      throw std::invalid_argument("it names " + operation.file.relative +
                                  ", which this run may not touch");
    }
    if (record.file.find('/') != std::string::npos) {
      own_folders.insert(join(folders.own, parent_of(record.file)));
    }
    if (operation.has_slot() && !operation.is_staged_in_place) {
      own_folders.emplace(parent_of(folders.slot(operation)));
    }
  }
  for (const std::string& folder : own_folders) {
    if (context.fs.is_link(folder)) {
      throw std::invalid_argument("it leads through the link " + folder);
    }
  }
  return journal;
}

std::uint64_t size_of_tree(os::FileSystem& fs, const std::string& path) {
  const os::Status status = fs.status(path);
  if (status.type != os::FileType::directory) return status.size;
  std::uint64_t size = 0;
  for (const os::DirectoryEntry& entry : fs.list(path))
    size += size_of_tree(fs, join(path, entry.name));
  return size;
}

// With no journal to compare them with, the files cannot be told to be mere copies.
void set_aside_all(const Context& context, const std::string& copies, Salvage& salvage) {
  const std::string kept =
      rescue(context.fs, copies, join(context.state.path(), "rescued"), "copies");
  salvage.put_back.push_back({ProblemKind::state,
                              "the journal of an earlier run is damaged, so the files "
                              "that it replaced are kept in " +
                                  kept + ". Look there if you miss anything"});
}

}  // namespace

std::optional<Phase> phase_of(const Context& context, RunNumber run) {
  for (const Phase phase : {Phase::pending, Phase::undoing, Phase::done}) {
    if (context.fs.exists(context.state.journal_file(run, phase))) {
      return phase;
    }
  }
  return std::nullopt;
}

Journal read_run(const Context& context, RunNumber run, Phase phase) {
  try {
    Journal journal = read_sound_journal(context, run, phase);
    context.vet(journal);
    return journal;
  } catch (const std::invalid_argument& error) {
    throw Failure(ProblemKind::state,
                  "the journal " + context.state.journal_file(run, phase) +
                      " was not acted on: " + error.what() +
                      ". Every file is whole. Unless a newer release or the right --root can use "
                      "it, move " +
                      context.state.path() +
                      " elsewhere (it holds originals), then run paths_align --full and repeat "
                      "any paths_migrate that was cut short",
                  context.state.path());
  }
}

std::uint64_t size_of_run(const Context& context, RunNumber run) {
  return size_of_tree(context.fs, context.state.run_folder(run)) +
         context.fs.status(context.state.journal_file(run, Phase::done)).size;
}

void release_copies(const Context& context, RunNumber run, Phase phase, Salvage& salvage) {
  Journal journal;
  const RunFolders folders{context.state.run_folder(run), journal};
  if (!context.fs.is_folder(folders.own)) return;
  const bool has_copies = context.fs.is_folder(folders.copies());
  if (!has_copies && phase != Phase::pending) return;
  try {
    journal = read_sound_journal(context, run, phase);
  } catch (const std::invalid_argument&) {
    if (has_copies) set_aside_all(context, folders.copies(), salvage);
    return;
  }
  bool is_trusted = true;
  try {
    context.vet(journal);
  } catch (const std::invalid_argument&) {
    is_trusted = false;
  }
  Copies copies(context, folders, salvage, is_trusted);
  if (is_trusted && phase == Phase::pending) copies.release_in_places();
  copies.release_all();
}

void delete_run(const Context& context, RunNumber run) {
  const std::optional<Phase> phase = phase_of(context, run);
  if (!phase) return;
  Salvage salvage;
  release_copies(context, run, *phase, salvage);
  salvage.report_to(context.report);
  context.fs.remove(context.state.journal_file(run, *phase));
  context.fs.flush({}, {context.state.runs_folder()});
  context.state.look_at_runs();
  context.state.remove_abandoned(context.jobs);
}

}  // namespace paths_align::commit
