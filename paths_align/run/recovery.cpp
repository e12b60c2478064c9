#include "run/recovery.h"

#include <algorithm>
#include <set>

#include "commit/swap.h"
#include "commit/undo.h"
#include "os/process.h"
#include "run/rewrite.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/parallel.h"
#include "support/text.h"

namespace paths_align::run {
namespace {

using commit::Entry;
using commit::Method;
using commit::Phase;
using selection::kAliasTableName;

constexpr std::chrono::seconds kLockPatience{60};

struct CheckedRun {
  commit::Journal journal;
  drift::Intent intent;
  drift::Memory memory_after;
};

bool may_touch(const Session& session, const Entry& entry) {
  if (entry.key == kAliasTableName) return entry.method != Method::database;
  const bool outside = selection::is_also_key(entry.key);
  const auto is_plain = [](std::string_view name) {
    const bool means_more_on_windows = name.find_first_of("\\:") != std::string_view::npos ||
                                       name.ends_with('.') || name.ends_with(' ');
    return !name.empty() && name != "." && name != ".." &&
           name.find('\0') == std::string_view::npos && !selection::is_never_scanned(name) &&
           !(os::is_windows() && means_more_on_windows);
  };
  return entry.method != Method::create &&
         std::ranges::all_of(split(std::string_view(entry.key).substr(outside ? 1 : 0), '/'),
                             is_plain) &&
         (!outside || (session.location.root && session.selection.takes(entry.key, false)));
}

void check_entries(const Session& session, const std::string& run_folder, const CheckedRun& run) {
  std::set<std::string> folders{run_folder};
  for (const Entry& entry : run.journal.entries) {
    if (entry.chain >= run.intent.chains.size()) throw std::invalid_argument("it is damaged");
    if (!may_touch(session, entry)) {
      throw std::invalid_argument(
          "it names " + entry.key + ", which this run may not touch" +
          (selection::is_also_key(entry.key) ? " (no \"also\" glob of the root covers it)" : ""));
    }
    folders.emplace(parent_of(commit::slot_file(run_folder, entry.slot)));
    std::string_view above = parent_of(entry.key);
    while (above.size() > (above == "/" ? 1U : 0U) &&
           folders.insert(session.location.absolute(above)).second) {
      above = parent_of(above);
    }
  }
  for (const std::string& folder : folders) {
    try {
      if (session.fs.status(folder).type != os::FileType::link) continue;
    } catch (const os::Error& error) {
      if (error.cause() == os::Cause::denied) continue;  // then nothing below it can be written
      throw;
    }
    throw std::invalid_argument("it leads through the link " + folder);
  }
}

// A journal is input like any other: it may come from a stranger's archive.
CheckedRun read_run(const Session& session, const commit::StateFolder& folder,
                    commit::RunNumber number, Phase phase) {
  const std::string file = folder.journal_file(number, phase);
  try {
    commit::Journal journal = commit::read_journal(read_file(session.fs, file).value_or(""));
    std::optional<drift::Intent> intent = drift::read_intent(journal.intent);
    std::optional<drift::Memory> memory = drift::read_memory(journal.memory_after);
    if (!intent || !memory) throw std::invalid_argument("it is damaged");
    CheckedRun run{std::move(journal), std::move(*intent), std::move(*memory)};
    check_entries(session, folder.run_folder(number), run);
    return run;
  } catch (const std::invalid_argument& error) {
    throw Failure("state",
                  "the journal " + file + " was not acted on: " + error.what() +
                      ". Every file is whole. Unless a newer release or the right --root can use "
                      "it, move .paths_align out of the workspace (it holds originals), then run "
                      "paths_align --full and repeat any paths_migrate that was cut short",
                  std::string(selection::kStateName));
  }
}

std::optional<Hash> present_content(const Session& session, const Entry& entry) {
  try {
    return content_hash(session.fs, session.location.absolute(entry.key));
  } catch (const os::Error& error) {
    if (error.cause() == os::Cause::other) throw;
    return std::nullopt;  // scanning it afresh will name the problem
  }
}

// If so, its edits stay on record for undo.
bool may_have_committed(const Session& session, const std::string& run_folder, const Entry& entry) {
  try {
    return commit::edit_database(session.fs, run_folder, entry,
                                 session.location.absolute(entry.key), store::Direction::backward,
                                 true)
               .changed > 0;
  } catch (const std::runtime_error&) {
    return true;
  }
}

// Whatever is not in place is scanned afresh, so no staged file has to be trusted, and it makes no
// difference whether the application has saved over it meanwhile.
void finish_run(const Session& session, commit::StateFolder& folder, commit::RunNumber number) {
  CheckedRun run = read_run(session, folder, number, Phase::pending);
  std::vector<Entry>& entries = run.journal.entries;
  parallel_for(entries.size(), session.jobs, 32, [&](std::size_t index, unsigned) {
    Entry& entry = entries[index];
    if (entry.method == Method::database) {
      entry.in_place = may_have_committed(session, folder.run_folder(number), entry);
      return;
    }
    const std::optional<Hash> content = present_content(session, entry);
    entry.in_place = content == entry.new_hash;
    if (content != entry.old_hash) return;
    session.fs.remove(commit::slot_file(folder.run_folder(number), entry.slot));  // to make room
    session.fs.remove(commit::original_file(folder.run_folder(number), entry));
  });

  Work work{.intent = std::move(run.intent),
            .memory_before = std::move(run.journal.memory_before),
            .memory = std::move(run.memory_after)};
  std::set<std::string_view> seen;
  for (const Entry& entry : entries) {
    // The application may have added rows to a database since it committed.
    const bool is_finished = entry.in_place && entry.method != Method::database;
    if (is_finished || !seen.insert(entry.key).second) continue;
    if (entry.key != kAliasTableName) {
      const bool is_link =
          session.fs.status(session.location.absolute(entry.key)).type == os::FileType::link;
      work.jobs.push_back({entry.key, entry.chain, is_link});
      continue;
    }
    work.table = edit_table(session, work.intent.table_edit);
    if (!work.table.table) work.remember_left(entry.key, work.intent.table_edit.drift);
  }
  std::erase_if(entries, [](const Entry& entry) { return !entry.in_place; });
  commit::Transaction transaction(context_of(session, folder), number, std::move(entries));
  rewrite(session, folder, work, transaction);
}

void finish_interrupted(const Session& session, State& state) {
  if (session.dry_run) {
    session.report.problems.push_back(
        {std::string(selection::kStateName), "interrupted",
         "a run was interrupted, or is still at work, so this preview "
         "may be wrong. Any real run finishes it first"});
    return;
  }
  for (const commit::RunNumber run : state.folder.runs(Phase::undoing)) {
    undo_run(session, state.folder, run, Phase::undoing);
    session.report.notes.emplace_back("Finished an interrupted undo.");
    state.finished_an_undo = true;
  }
  for (const commit::RunNumber run : state.folder.runs(Phase::pending)) {
    finish_run(session, state.folder, run);
    session.report.notes.emplace_back("Finished an interrupted run.");
    state.finished_a_run = true;
  }
}

State load_state(const Session& session, commit::StateFolder& folder) {
  State state{folder};
  const auto read_memory = [&] {
    state.memory_text = read_file(session.fs, folder.memory_file()).value_or("");
    return drift::read_memory(state.memory_text);
  };
  std::optional<drift::Memory> memory = read_memory();  // first, as it may be too new
  if (!session.dry_run) folder.remove_leftovers(session.jobs);
  if (folder.is_interrupted()) {
    finish_interrupted(session, state);
    memory = read_memory();
  }
  if (memory) {
    state.memory = std::move(*memory);
  } else {
    session.add_unverified({std::string(selection::kStateName), "state",
                            "memory.json is damaged, so earlier roots and files to retry are "
                            "forgotten. Run paths_align --doctor to see if anything is stale"});
  }
  return state;
}

}  // namespace

void undo_run(const Session& session, commit::StateFolder& folder, commit::RunNumber run,
              Phase phase) {
  CheckedRun checked = read_run(session, folder, run, phase);
  checked.journal.memory_before = memory_after_undo(
      checked.journal.memory_before, read_file(session.fs, folder.memory_file()).value_or(""));
  commit::Undone undone =
      commit::undo(context_of(session, folder), run, phase, checked.journal, session.dry_run);
  Report& report = session.report;
  Report taken_back;
  report_rules(taken_back, checked.intent.chains);
  for (const Report::Rule& rule : taken_back.rules)
    report.rules.push_back({rule.new_path, rule.old_path, rule.source});
  report.files_scanned += checked.journal.entries.size();
  for (Report::File& file : undone.restored) {
    if (file.path == kAliasTableName) {
      report.aliases_changed = true;
    } else {
      report.files.push_back(std::move(file));
    }
  }
  report.problems.insert(report.problems.end(), undone.problems.begin(), undone.problems.end());
}

void with_state(Session& session, const std::function<void(State&)>& body) {
  session.require_workspace();
  commit::StateFolder folder(session.fs, session.location);
  // A read-only workspace with nothing to heal must not fail a boot, so it is still looked at.
  std::optional<Report::Problem> read_only;
  try {
    if (!session.dry_run) folder.lock(kLockPatience, [&] { session.check_cancelled(); });
  } catch (const os::Error& error) {
    if (error.cause() != os::Cause::denied) throw;
    read_only = problem_from(error, "");
    session.dry_run = true;
  }
  State state = load_state(session, folder);
  body(state);

  if (!read_only) return;
  Report& report = session.report;
  for (const Report::File& file : report.files) {
    report.problems.push_back(
        {file.path, "io", "it needs to change, but the workspace is read-only"});
  }
  (report.files.empty() && !report.aliases_changed ? report.warnings : report.problems)
      .push_back(*read_only);
  report.files.clear();
  report.aliases_changed = false;
}

}  // namespace paths_align::run
