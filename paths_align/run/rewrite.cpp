#include "run/rewrite.h"

#include <utility>

#include "run/matchers.h"
#include "run/workspace_ledger.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/text.h"

namespace paths_align::run {
namespace {

using selection::kAliasTableName;

std::optional<Hash> faulty_content(const Session& session, const Report::Problem& problem) {
  if (problem.kind != "key_conflict" && problem.kind != "database") return std::nullopt;
  return status_hash(session.fs.status(session.location.absolute(problem.path)));
}

store::Policy policy_for(const Session& session, const drift::Intent& intent, bool is_settings) {
  store::Policy policy = store::default_policy();
  policy.skip_keys = intent.skip_keys;
  policy.collect_changes = session.options.diff;
  policy.quote_commands = is_settings;
  policy.blobs = intent.blobs;
  return policy;
}

void plan_jobs(const Session& session, const Ledger& ledger, Work& work, plan::Planner& planner) {
  Matchers matchers(work);
  const plan::PolicyId for_history = planner.add_policy(policy_for(session, work.intent, false));
  const plan::PolicyId for_settings = planner.add_policy(policy_for(session, work.intent, true));
  const auto task_at = [&](std::size_t index) {
    const Job& job = work.jobs[index];
    const bool is_dialogue = equal_ignoring_case(name_of(job.key), selection::kDialogueName);
    return plan::Task{.file = file_of(job.key),
                      .is_link = job.is_link,
                      .matcher = matchers.acquire(job),
                      .policy = selection::is_also_key(job.key) ? for_settings : for_history,
                      .role = is_dialogue ? plan::Role::evidence : plan::Role::ordinary,
                      .rules = job.chain,
                      .known_fault = job.known_fault,
                      .keeps_operation = !session.dry_run};
  };
  std::size_t done = 0;
  planner.plan_files(work.jobs.size(), task_at, [&](std::size_t index, Planned& planned) {
    const Job& job = work.jobs[index];
    matchers.release(job);
    if (!planned.is_absent) ++session.report.files_scanned;
    ledger.report_planned(job.key, planned.outcome);
    work.note_planned(session, job, planned);
    if (session.options.on_progress) session.options.on_progress(++done, work.jobs.size());
  });
  work.note_all_planned(session);
}

void plan_table(const Session& session, Work& work, plan::Planner& planner) {
  const std::string key(kAliasTableName);
  const std::string text = work.table.table->text();
  const bool exists = std::exchange(work.table.file, nullptr) != nullptr;
  const auto edit = [&](store::Input& input, store::Sink& sink) {
    if (hash_of(input.bytes()) != work.table.old_hash) {
      throw os::Error(os::Cause::busy, "replace", input.path(), "another program is changing it");
    }
    sink.replace(input.bytes(), text);
    return store::Outcome{.replacements = 1};
  };
  const plan::Task task{.file = file_of(key),
                        .role = plan::Role::bookkeeping,
                        .rules = work.add_chain(work.intent.table_edit.drift),
                        .edit = edit};
  Planned planned = exists ? planner.plan_file(task) : planner.create_file(task, text);
  if (planned.is_absent) {
    planned.outcome.problems.push_back({"busy", "it was removed during the run. Run again"});
  }
  if (session.dry_run) session.report.aliases_changed = planned.outcome.replacements > 0;
  for (const store::Fault& fault : planned.outcome.problems) {
    work.leave(session, task.rules, {key, fault.kind, fault.message});
  }
}

std::string commit_all(const Session& session, const Ledger& ledger, Work& work,
                       commit::Transaction& transaction, std::vector<plan::Operation> operations) {
  session.check_cancelled();
  commit::Journal& journal = transaction.journal();
  journal.intent = to_text(work.intent);
  journal.memory_before = work.memory_before;
  journal.memory_after = to_text(work.memory);
  transaction.publish(std::move(operations));
  for (const commit::Setback& setback : transaction.apply()) {
    const Report::Problem problem{key_of(setback.file), setback.fault.kind, setback.fault.message};
    work.leave(session, setback.rules, problem, faulty_content(session, problem));
  }
  ledger.report_applied(transaction);
  std::string memory = to_text(work.memory);
  transaction.finish(memory);
  return memory;
}

}  // namespace

void require_unicode(const Report& report) {
  for (const Report::Rule& rule : report.rules) {
    if (is_utf8(rule.old_path) && is_utf8(rule.new_path)) continue;
    throw Failure("encoding", rule.old_path + " -> " + rule.new_path +
                                  " is not valid UTF-8, so JSON cannot hold it. Rename the folder");
  }
}

std::string rewrite(const Session& session, commit::StateFolder& state, Work& work) {
  commit::Transaction transaction(ledger_of(session, state).context);
  transaction.journal().places = places_of(session.location);
  return rewrite(session, state, work, transaction);
}

std::string rewrite(const Session& session, commit::StateFolder& state, Work& work,
                    commit::Transaction& transaction) {
  report_rules(session.report, work.intent.chains);
  require_unicode(session.report);
  const Ledger ledger = ledger_of(session, state);
  std::vector<plan::Operation> operations;
  {
    plan::Planner planner(
        transaction.planning(session.dry_run, [&] { session.check_cancelled(); }));
    if (work.table.table && work.table.table->changed()) plan_table(session, work, planner);
    plan_jobs(session, ledger, work, planner);
    operations = planner.take_operations();
  }
  if (session.dry_run) return work.memory_before;

  work.jobs = std::vector<Job>();  // frees memory before the journal takes its share
  if (!operations.empty() || transaction.is_published()) {
    return commit_all(session, ledger, work, transaction, std::move(operations));
  }
  std::string memory = to_text(work.memory);
  if (memory != work.memory_before) state.save_memory(memory);
  return memory;
}

}  // namespace paths_align::run
