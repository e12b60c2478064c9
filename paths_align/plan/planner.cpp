#include "plan/planner.h"

#include <algorithm>
#include <utility>

#include "plan/fault.h"
#include "plan/file_sink.h"
#include "plan/leftover.h"
#include "plan/replaceable.h"
#include "store/binary/binary_store.h"
#include "store/stores.h"
#include "support/files.h"

namespace paths_align::plan {

// One thread's way from a file to its operation.
class Planner::Worker {
 public:
  Worker(Planner& planner, unsigned number)
      : planner_(planner),
        fs_(planner.setting_.fs),
        staging_(planner.setting_.staging),
        number_(number),
        input_(fs_, planner.workers().check_cancelled),
        check_(fs_, planner.setting_.places, planner.setting_.state_folder) {}

  store::Input& input() { return input_; }

  Planned plan(const Task& task) {
    kept_.reset();
    Draft draft = read(task, task.policy);
    store::Outcome& outcome = draft.planned.outcome;
    if (task.survey != nullptr && may_name_old_path(outcome)) {
      if (auto fault = fault_of([&] { judge(task, draft); })) outcome = {.problems = {*fault}};
    }
    return adopt(task, std::move(draft));
  }

  Planned create(const Task& task, std::string_view content) {
    return adopt(task, attempt(task, [&](Draft& draft) {
                   Operation& operation = draft.operation;
                   operation.action = Action::create;
                   operation.after = {hash_of(content), content.size()};
                   check_.choose_staging(operation);
                   if (staging_ != nullptr) {
                     const std::unique_ptr<os::NewFile> file =
                         staging_->create_file(number_, operation);
                     file->append(content);
                     file->close();
                   }
                   draft.planned.outcome.replacements = 1;
                 }));
  }

  Planned remove(const Task& task, Content expected) {
    return adopt(task, attempt(task, [&](Draft& draft) {
                   Operation& operation = draft.operation;
                   operation.action = Action::remove;
                   operation.before = expected;
                   operation.seen = fs_.status(path_of(task));
                   operation.modified_before = operation.seen.modified;
                   check_.choose_staging(operation);
                   if (staging_ != nullptr) staging_->reserve_slot(number_, operation);
                   draft.planned.outcome.replacements = 1;
                 }));
  }

 private:
  // It is large, and there is one for each file, so it is filled in place.
  struct Draft {
    Planned planned;
    Operation operation;
  };

  std::string path_of(const Task& task) const { return planner_.places().absolute(task.file); }

  // Turns the errors of `fill` into problems.
  template <typename Fill>
  Draft attempt(const Task& task, Fill fill) {
    Draft draft{
        .operation = {
            .role = task.role, .group = task.group, .file = task.file, .rules = task.rules}};
    Planned& planned = draft.planned;
    try {
      fill(draft);
    } catch (const store::Error& error) {
      planned = {{.problems = {error.fault()}}};
      if (error.kind() == ProblemKind::key_conflict || error.kind() == ProblemKind::database) {
        planned.faulty_content = status_hash(input_.status());
      }
    } catch (const os::Error& error) {
      planned = {.is_absent = error.cause() == os::Cause::missing};
      if (!planned.is_absent) planned.outcome.problems.push_back(fault_from(error));
    }
    return draft;
  }

  // Adds the operation if it has replacements.
  Planned adopt(const Task& task, Draft&& draft) {
    input_.close();
    draft.operation.replacements = draft.planned.outcome.replacements;
    if (draft.operation.replacements > 0 && task.keeps_operation)
      planner_.add(std::move(draft.operation));
    return std::move(draft.planned);
  }

  // Returns whether the file is media, and is to be read no further.
  bool open(const Task& task, const std::string& path) {
    if (task.is_link) {
      input_.open_link(path);
      return false;
    }
    if (task.skips_media && store::binary::has_name_of_media(path)) {
      input_.open_start(path);
      if (input_.is_head_whole()) return false;
      if (store::binary::is_media(input_)) return true;
    }
    input_.open_file(path);
    return task.skips_media && store::binary::is_media(input_);
  }

  Draft read(const Task& task, PolicyId policy) {
    return attempt(task, [&](Draft& draft) {
      store::Outcome& outcome = draft.planned.outcome;
      is_open_ = false;
      const bool is_media = open(task, path_of(task));
      is_open_ = true;
      outcome = is_media ? store::binary::plan_media(input_, *task.matcher)
                         : edit(task, policy, draft.operation);
      if (!outcome.problems.empty()) identify_fault(draft.operation, draft.planned);
    });
  }

  const std::string& kept(const Task& task) {
    if (!kept_)
      kept_ = is_open_ ? kept_as(*task.survey, input_) : kept_as(*task.survey, input_.path());
    return *kept_;
  }

  // Gives a file that may name an old path its verdict: kept, rewritten or left.
  void judge(const Task& task, Draft& draft) {
    store::Outcome& outcome = draft.planned.outcome;
    const store::Policy& policy = planner_.policies_.at(task.policy);
    if (outcome.has_signed_reasoning && !policy.is_history) kept_ = "signed reasoning";
    if (!kept(task).empty()) {
      draft.planned = {{.kept = kept(task)}};
      return;
    }
    if (task.as_text && may_read_as_text(input_, outcome, policy, *task.matcher)) {
      Draft second = read(task, *task.as_text);
      const store::Outcome& text = second.planned.outcome;
      if (text.replacements > outcome.replacements ||
          !std::ranges::all_of(text.problems, leaves_old_path)) {
        draft = std::move(second);
      }
    }
    const bool is_database = input_.file() == nullptr;
    if (outcome.replacements > 0 && !policy.is_history && !is_database &&
        has_index(*task.survey, input_.path())) {
      draft.planned = {{.leftover = store::Leftover{
                            "indexed file", "change the path yourself, and make its index again"}}};
    }
    if (task.as_text) drop_faults_unless_it_holds_old_path(input_, *task.matcher, outcome);
    if (task.matcher == nullptr || task.matcher->moves().empty()) return;
    const std::string_view place = planner_.places().at(task.file.place).folder;
    const Site site{place, task.place_after.empty() ? place : task.place_after,
                    task.matcher->moves().front()};
    find_remedy(*task.survey, input_.path(), site, outcome);
    if (!policy.is_history) name_outdated_lock(*task.survey, input_.path(), site, outcome);
  }

  store::Outcome edit(const Task& task, PolicyId policy, Operation& operation) {
    operation.seen = input_.status();
    operation.modified_before = operation.seen.modified;
    const auto check = [&] { check_replaceable(task, operation); };
    FileSink sink(input_, operation, {staging_, number_, task.is_undoable, buffer_},
                  std::cref(check));
    store::Outcome outcome = changes_of(task, policy, sink);
    if (task.known_fault != nullptr && outcome.problems.empty()) {
      outcome.problems.push_back(*task.known_fault);
    }
    if (outcome.replacements == 0) return outcome;

    if (input_.file() == nullptr && !task.is_link) operation.action = Action::edit_in_place;
    if (staging_ != nullptr) {
      sink.finish(task.advances_time ? operation.seen.modified + kSameSizeAdvance : task.modified,
                  task.keeps_time ? 0 : kSameSizeAdvance);
    } else if (operation.action == Action::replace && !planner_.setting_.state_folder.empty()) {
      check_replaceable(task, operation);
    }
    return outcome;
  }

  store::Outcome changes_of(const Task& task, PolicyId policy, store::Sink& sink) {
    if (task.edit) return task.edit(input_, sink);
    if (task.matcher == nullptr) return {};
    return stores(policy).of(input_).plan(input_, *task.matcher, sink);
  }

  void check_replaceable(const Task& task, Operation& operation) {
    // Nothing is staged for a kept file. judge() takes this problem back.
    if (task.survey != nullptr && !kept(task).empty())
      throw store::Error(ProblemKind::leftover, "");
    check_.choose_staging(operation);
    // Better to learn of a writer now than when half of the group has been applied.
    if (operation.group != 0 && !input_.is_link()) fs_.open_unshared(input_.path());
  }

  void identify_fault(const Operation& operation, Planned& planned) {
    os::File* const file = input_.file();
    if (file != nullptr && staging_ != nullptr && planned.outcome.replacements > 0) {
      planned.faulty_content = operation.after.hash;
      return;
    }
    const bool is_read = file != nullptr && input_.status().size <= store::kMaxDocumentSize;
    planned.faulty_content = is_read ? content_hash(*file) : status_hash(input_.status());
    // A file that is being saved looks cut off. It is busy, not broken.
    if (file != nullptr && staging_ != nullptr) fs_.open_unshared(input_.path());
  }

  store::Stores& stores(PolicyId policy) {
    while (stores_.size() <= policy) stores_.emplace_back(planner_.policies_.at(stores_.size()));
    return stores_[policy];
  }

  Planner& planner_;
  os::FileSystem& fs_;
  Staging* staging_;
  unsigned number_;
  store::Input input_;
  bool is_open_ = false;             // whether `input_` has read the present task's file
  std::optional<std::string> kept_;  // likewise, once it has been asked
  ReplacementCheck check_;
  std::deque<store::Stores> stores_;
  std::string buffer_;
};

Planner::Planner(Setting setting)
    : setting_(std::move(setting)),
      workers_(workers().jobs),
      moves_(setting_.fs, setting_.places) {}

Planner::~Planner() = default;

PolicyId Planner::add_policy(store::Policy policy) {
  policies_.push_back(std::move(policy));
  return static_cast<PolicyId>(policies_.size() - 1);
}

Planner::Worker& Planner::worker(unsigned number) {
  if (!workers_[number]) workers_[number] = std::make_unique<Worker>(*this, number);
  return *workers_[number];
}

void Planner::plan_files(std::size_t count, const std::function<Task(std::size_t)>& task_at,
                         const std::function<void(std::size_t, Planned&)>& on_planned,
                         bool is_shown) {
  // Growing copies the list while every other thread waits. Room that stays unused costs nothing.
  if (operations_.empty() && setting_.staging != nullptr) operations_.reserve(count);
  std::mutex callers_mutex;
  const std::size_t batch = std::clamp<std::size_t>(count / 128, 1, 48);
  const auto plan = [&](std::size_t index, unsigned number) {
    // Towards the end, the threads that have run out of files help with the last ones.
    const std::size_t threads = std::max<std::size_t>(workers().jobs / (count - index), 1);
    worker(number).input().set_spare_threads(static_cast<unsigned>(threads) - 1);
    Planned planned = worker(number).plan(task_at(index));
    const std::scoped_lock lock(callers_mutex);
    on_planned(index, planned);
  };
  workers().for_each(count, batch, plan, is_shown);
}

Planned Planner::plan_file(const Task& task) {
  workers().check_cancelled();
  worker(0).input().set_spare_threads(workers().jobs - 1);
  return worker(0).plan(task);
}

Planned Planner::create_file(const Task& task, std::string_view content) {
  return worker(0).create(task, content);
}

Planned Planner::remove_file(const Task& task, Content expected) {
  return worker(0).remove(task, expected);
}

void Planner::add(Operation operation) {
  const std::scoped_lock lock(mutex_);
  operations_.push_back(std::move(operation));
}

void Planner::drop_group(Group group) {
  moves_.drop_group(group);
  std::erase_if(operations_, [&](const Operation& operation) { return operation.group == group; });
}

std::vector<Operation> Planner::take_operations() {
  number_steps(setting_.places, operations_);
  return std::exchange(operations_, {});
}

}  // namespace paths_align::plan
