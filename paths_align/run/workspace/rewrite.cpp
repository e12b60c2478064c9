#include "run/workspace/rewrite.h"

#include <utility>

#include "run/workspace/matchers.h"
#include "run/workspace/workspace_ledger.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/text.h"

namespace paths_align::run {
namespace {

using selection::kAliasTableName;

std::optional<Hash> faulty_content(const Session& session, const Report::Problem& problem) {
  if (kind_of(problem) != ProblemKind::key_conflict && kind_of(problem) != ProblemKind::database)
    return std::nullopt;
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

}  // namespace

WorkspaceSource::WorkspaceSource(const Session& session, commit::StateFolder& state, Work& work)
    : session_(session), state_(state), work_(work) {
  report_rules(session.report, work.intent.chains);
}

plan::FileRef WorkspaceSource::file_of(const std::string& key) const {
  if (selection::is_also_key(key)) return {root_, key.substr(1)};
  return {workspace_, key};
}

void WorkspaceSource::plan(Run& run) {
  const selection::Location& location = session_.location;
  workspace_ = run.places().add(std::string(commit::kWorkspacePlace), location.workspace.text());
  root_ = run.places().add(std::string(commit::kRootPlace), location.top().text());
  if (work_.table.table && work_.table.table->changed()) plan_table(run.planner());
  plan_jobs(run);
  for (const selection::Obstacle& obstacle : work_.hidden)
    session_.add_unverified(obstacle.problem);
  work_.jobs = std::vector<Job>();  // frees memory before the journal takes its share
}

void WorkspaceSource::plan_jobs(Run& run) {
  plan::Planner& planner = run.planner();
  Matchers matchers(work_);
  const plan::PolicyId for_history = planner.add_policy(policy_for(session_, work_.intent, false));
  const plan::PolicyId for_settings = planner.add_policy(policy_for(session_, work_.intent, true));
  const auto task_at = [&](std::size_t index) {
    const Job& job = work_.jobs[index];
    const bool is_dialogue = equal_ignoring_case(name_of(job.key), selection::kDialogueName);
    return plan::Task{.file = file_of(job.key),
                      .is_link = job.is_link,
                      .matcher = matchers.acquire(job),
                      .policy = selection::is_also_key(job.key) ? for_settings : for_history,
                      .role = is_dialogue ? plan::Role::evidence : plan::Role::ordinary,
                      .rules = job.chain,
                      .known_fault = job.known_fault,
                      .keeps_operation = !session_.dry_run,
                      .survey = session_.selection.survey.get()};
  };
  std::size_t done = 0;
  planner.plan_files(work_.jobs.size(), task_at, [&](std::size_t index, Planned& planned) {
    const Job& job = work_.jobs[index];
    matchers.release(job);
    if (!planned.is_absent) ++session_.report.files_scanned;
    run.report_planned(run.ledger().name_of(session_.location.absolute(job.key)), planned.outcome);
    work_.note_planned(session_, job, planned);
    if (session_.options.on_progress) session_.options.on_progress(++done, work_.jobs.size());
  });
}

void WorkspaceSource::plan_table(plan::Planner& planner) {
  const std::string key(kAliasTableName);
  const std::string text = work_.table.table->text();
  const bool exists = std::exchange(work_.table.file, nullptr) != nullptr;
  const auto edit = [&](store::Input& input, store::Sink& sink) {
    if (hash_of(input.bytes()) != work_.table.old_hash) {
      throw os::Error(os::Cause::busy, "replace", input.path(), "another program is changing it");
    }
    sink.replace(input.bytes(), text);
    return store::Outcome{.replacements = 1};
  };
  const plan::Task task{.file = file_of(key),
                        .role = plan::Role::bookkeeping,
                        .rules = work_.add_chain(work_.intent.table_edit.drift),
                        .edit = edit};
  Planned planned = exists ? planner.plan_file(task) : planner.create_file(task, text);
  if (planned.is_absent) {
    planned.outcome.problems.push_back(
        {ProblemKind::busy, "it was removed during the run. Run again"});
  }
  if (session_.dry_run) session_.report.aliases_changed = planned.outcome.replacements > 0;
  for (const store::Fault& fault : planned.outcome.problems) {
    work_.leave(session_, task.rules, fault.about(key));
  }
}

bool WorkspaceSource::leave(const commit::Setback& setback) {
  if (setback.file.place != workspace_ && setback.file.place != root_) return false;
  const Report::Problem problem =
      setback.fault.about((setback.file.place == root_ ? "/" : "") + setback.file.relative);
  work_.leave(session_, setback.rules, problem, faulty_content(session_, problem));
  return true;
}

// A run that the workspace keeps itself installs the memory as part of its commit.
void WorkspaceSource::follow() {
  if (!is_alone_) state_.save_memory(to_text(work_.memory));
}

void WorkspaceSource::perform_alone() {
  const Ledger ledger = ledger_of(session_, state_);
  Run run(ledger);
  perform_alone(run);
}

void WorkspaceSource::perform_alone(Run& run) {
  is_alone_ = true;
  run.perform({this}, [this](commit::Journal& journal) {
    journal.intent = to_text(work_.intent);
    journal.memory_before = work_.memory_before;
    journal.memory_after = to_text(work_.memory);
  });
}

}  // namespace paths_align::run
