#include "run/rewrite.h"

#include <algorithm>
#include <mutex>
#include <set>

#include "run/matchers.h"
#include "run/scanner.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/parallel.h"
#include "support/text.h"

namespace paths_align::run {
namespace {

using selection::kAliasTableName;

void require_unicode(const Report& report) {
  for (const Report::Rule& rule : report.rules) {
    if (is_utf8(rule.old_path) && is_utf8(rule.new_path)) continue;
    throw Failure("encoding", rule.old_path + " -> " + rule.new_path +
                                  " is not valid UTF-8, so JSON cannot hold it. Rename the folder");
  }
}

std::optional<Hash> faulty_content(const Session& session, const Report::Problem& problem) {
  if (problem.kind != "key_conflict" && problem.kind != "database") return std::nullopt;
  return status_hash(session.fs.status(session.location.absolute(problem.path)));
}

void scan_all(const Session& session, Work& work, commit::Staging* staging) {
  Matchers matchers(work);
  std::vector<std::unique_ptr<Scanner>> scanners(session.jobs);
  std::mutex mutex;
  std::size_t done = 0;
  const std::size_t batch = std::clamp<std::size_t>(work.jobs.size() / 64, 1, 48);
  parallel_for(work.jobs.size(), session.jobs, batch, [&](std::size_t index, unsigned worker) {
    session.check_cancelled();
    if (!scanners[worker])
      scanners[worker] = std::make_unique<Scanner>(session, work.intent, staging, worker);
    const Job& job = work.jobs[index];
    Planned planned;
    try {
      planned = scanners[worker]->scan(job, matchers.acquire(job));
    } catch (const store::Error& error) {
      planned.outcome.problems.push_back({error.kind(), error.what()});
      planned.faulty_content = faulty_content(session, {job.key, error.kind()});
    } catch (const os::Error& error) {
      planned.is_absent = error.cause() == os::Cause::missing;
      const Report::Problem problem = problem_from(error, job.key);
      if (!planned.is_absent) planned.outcome.problems.push_back({problem.kind, problem.message});
    }
    matchers.release(job);
    Report& report = session.report;
    store::Outcome& outcome = planned.outcome;
    const std::scoped_lock lock(mutex);
    if (!planned.is_absent) ++report.files_scanned;
    report.near_misses += outcome.near_misses;
    if (outcome.replacements > 0 && session.dry_run)
      report.files.push_back({job.key, outcome.replacements});
    for (store::Change& c : outcome.changes) {
      report.changes.push_back({std::move(c.pointer), c.line, std::move(c.prefix),
                                std::move(c.before), std::move(c.after), std::move(c.suffix),
                                std::move(c.near_miss), job.key});
    }
    work.note_planned(session, job, planned);
    if (session.options.on_progress) session.options.on_progress(++done, work.jobs.size());
  });
  work.note_all_planned(session);
}

void stage_table(const Session& session, Work& work, commit::Staging& staging) {
  const std::string key(kAliasTableName);
  const std::unique_ptr<os::File> original = std::move(work.table.file);
  commit::Entry entry{.key = key,
                      .old_hash = work.table.old_hash,
                      .chain = work.add_chain(work.intent.table_edit.drift)};
  try {
    if (original) {
      commit::Draft draft = staging.draft(0);
      draft.append(work.table.table->text());
      staging.add_file(entry, std::move(draft), *original, session.location.absolute(key));
    } else {
      entry.method = commit::Method::create;
      staging.add_content(0, entry, work.table.table->text());
    }
  } catch (const os::Error& error) {
    work.leave(session, entry.chain, problem_from(error, key));
  }
}

std::string commit_all(const Session& session, Work& work, commit::Transaction& transaction) {
  session.check_cancelled();
  transaction.publish(to_text(work.intent), work.memory_before, to_text(work.memory));
  for (commit::Left& left : transaction.swap()) {
    work.leave(session, left.chain, left.problem, faulty_content(session, left.problem));
  }
  for (const commit::Entry& entry : transaction.entries()) {
    if (entry.key == kAliasTableName) {
      session.report.aliases_changed = true;
    } else {
      session.report.files.push_back({entry.key, entry.replacements});
    }
  }
  std::string memory = to_text(work.memory);
  transaction.finish(memory);
  return memory;
}

}  // namespace

commit::Context context_of(const Session& session, commit::StateFolder& state) {
  return {session.fs, session.location, state, session.jobs};
}

std::string rewrite(const Session& session, commit::StateFolder& state, Work& work) {
  commit::Transaction transaction(context_of(session, state));
  return rewrite(session, state, work, transaction);
}

std::string rewrite(const Session& session, commit::StateFolder& state, Work& work,
                    commit::Transaction& transaction) {
  report_rules(session.report, work.intent.chains);
  require_unicode(session.report);
  const bool table_changed = work.table.table && work.table.table->changed();
  if (session.dry_run) {
    session.report.aliases_changed = table_changed;
    scan_all(session, work, nullptr);
    return work.memory_before;
  }

  if (table_changed) stage_table(session, work, transaction.staging());
  scan_all(session, work, &transaction.staging());
  work.jobs = std::vector<Job>();  // the journal needs the room
  if (!transaction.empty()) return commit_all(session, work, transaction);

  std::string memory = to_text(work.memory);
  if (memory != work.memory_before) state.save_memory(memory);
  return memory;
}

}  // namespace paths_align::run
