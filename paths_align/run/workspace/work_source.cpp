// How a Work enters a run.
#include <atomic>
#include <mutex>
#include <utility>

#include "run/workspace/recovery.h"
#include "run/workspace/work.h"
#include "support/files.h"
#include "support/text.h"

namespace paths_align::run {
namespace {

using selection::kAliasTableName;

// The matcher of each chain, from the first job that needs it to the last. Thousands of imported
// dialogues have a chain each, and their matchers would not fit in memory together.
class Matchers {
 public:
  explicit Matchers(const Work& work) : intent_(work.intent), slots_(intent_.chains.size()) {
    for (const Job& job : work.jobs) ++slots_.at(job.chain).open_jobs;
  }

  // Null for a chain with no rules. Any thread may call either, once for each job.
  const match::Matcher* acquire(const Job& job) {
    if (intent_.chains[job.chain].empty()) return nullptr;
    Slot& slot = slots_[job.chain];
    if (!slot.is_made) make(slot, job.chain);
    return slot.matcher.get();
  }

  void release(const Job& job) {
    Slot& slot = slots_[job.chain];
    if (--slot.open_jobs == 0) slot.matcher.reset();
  }

 private:
  struct Slot {
    std::mutex mutex;
    std::atomic<bool> is_made = false;  // spares each file the lock
    std::atomic<std::size_t> open_jobs = 0;
    std::unique_ptr<match::Matcher> matcher;
  };

  void make(Slot& slot, std::uint32_t chain) const {
    const std::scoped_lock lock(slot.mutex);
    if (slot.is_made) return;
    slot.matcher = std::make_unique<match::Matcher>(drift::matcher_for(intent_.whole_chain(chain)));
    slot.is_made = true;
  }

  const drift::Intent& intent_;
  std::vector<Slot> slots_;
};

store::Policy policy_for(const Session& session, const drift::Intent& intent, bool is_settings) {
  store::Policy policy = store::default_policy();
  policy.skip_keys = intent.skip_keys;
  policy.collect_changes = session.options.diff;
  policy.quote_commands = is_settings;
  policy.blobs = intent.blobs;
  return policy;
}

}  // namespace

plan::FileRef Work::file_of(const std::string& key) const {
  if (selection::is_also_key(key)) return {root_, key.substr(1)};
  return {workspace_, key};
}

void Work::plan(Run& run) {
  report_rules(session.report, intent.chains);
  const selection::Location& location = session.location;
  workspace_ = run.places().add(std::string(commit::kWorkspacePlace), location.workspace.text());
  root_ = run.places().add(std::string(commit::kRootPlace), location.top().text());
  if (table.table && table.table->changed()) plan_table(run.planner());
  plan_jobs(run);
  for (const selection::Obstacle& obstacle : hidden)
    session.add_unverified(session.in_full(obstacle.problem));
  jobs = std::vector<Job>();  // frees memory before the journal takes its share
  run.on_setback([this](const commit::Setback& setback) {
    if (setback.file.place != workspace_ && setback.file.place != root_) return false;
    std::optional<Hash> faulty_content;
    if (setback.fault.kind == ProblemKind::key_conflict ||
        setback.fault.kind == ProblemKind::database)
      faulty_content = status_hash(session.fs.status(setback.path));
    leave((setback.file.place == root_ ? "/" : "") + setback.file.relative, setback.rules,
          setback.fault, faulty_content);
    return true;
  });
}

void Work::plan_jobs(Run& run) {
  plan::Planner& planner = run.planner();
  Matchers matchers(*this);
  const plan::PolicyId for_history = planner.add_policy(policy_for(session, intent, false));
  const plan::PolicyId for_settings = planner.add_policy(policy_for(session, intent, true));
  const auto task_at = [&](std::size_t index) {
    const Job& job = jobs[index];
    const bool is_dialogue = equal_ignoring_case(name_of(job.key), selection::kDialogueName);
    return plan::Task{.file = file_of(job.key),
                      .is_link = job.is_link,
                      .matcher = matchers.acquire(job),
                      .policy = selection::is_also_key(job.key) ? for_settings : for_history,
                      .role = is_dialogue ? plan::Role::evidence : plan::Role::ordinary,
                      .rules = job.chain,
                      .known_fault = job.known_fault,
                      .keeps_operation = !session.dry_run,
                      .survey = session.selection.survey.get()};
  };
  const auto take = [&](std::size_t index, plan::Planned& planned) {
    const Job& job = jobs[index];
    matchers.release(job);
    if (!planned.is_absent) ++session.report.files_scanned;
    run.add(session.location.absolute(job.key), planned.outcome);
    note_planned(job, planned);
  };
  planner.plan_files(jobs.size(), task_at, take, /*is_shown=*/true);
}

void Work::plan_table(plan::Planner& planner) {
  const std::string key(kAliasTableName);
  const std::string text = table.table->text();
  const bool exists = std::exchange(table.file, nullptr) != nullptr;
  const auto edit = [&](store::Input& input, store::Sink& sink) {
    if (hash_of(input.bytes()) != table.old_hash) {
      throw os::Error(os::Cause::busy, "replace", input.path(), "another program is changing it");
    }
    sink.replace(input.bytes(), text);
    return store::Outcome{.replacements = 1};
  };
  const plan::Task task{.file = file_of(key),
                        .role = plan::Role::bookkeeping,
                        .rules = add_chain(intent.table_edit.drift),
                        .edit = edit};
  plan::Planned planned = exists ? planner.plan_file(task) : planner.create_file(task, text);
  if (planned.is_absent) {
    planned.outcome.problems.push_back(
        {ProblemKind::busy, "it was removed during the run. Run again"});
  }
  if (session.dry_run) session.report.aliases_changed = planned.outcome.replacements > 0;
  for (const store::Fault& fault : planned.outcome.problems) leave(key, task.rules, fault);
}

// A run that the workspace keeps itself installs the memory as part of its commit.
void Work::join(Run& run) {
  plan(run);
  run.afterwards([this] { folder_.save_memory(to_text(memory)); });
}

bool Work::perform_alone() {
  const Ledger ledger = ledger_of(session, folder_);
  Run run(ledger);
  perform_alone(run);
  return run.has_changed_something();
}

void Work::perform_alone(Run& run) {
  plan(run);
  run.finish([this](commit::Journal& journal) {
    journal.intent = to_text(intent);
    journal.memory_before = memory_before;
    journal.memory_after = to_text(memory);
  });
}

}  // namespace paths_align::run
