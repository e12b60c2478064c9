#include "plan/undo.h"

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "plan/content.h"
#include "plan/fault.h"
#include "plan/reverse_edits.h"
#include "store/in_place.h"
#include "support/files.h"

namespace paths_align::plan {
namespace {

// Follows files through the renames of a run.
class Whereabouts {
 public:
  // Adds to `places` each one that has itself been moved.
  Whereabouts(Places& places, const std::vector<Operation>& operations)
      : places_(places), operations_(operations) {
    for (std::size_t index = 0; index < operations.size(); ++index) {
      const Operation& operation = operations[index];
      if (operation.action != Action::rename) continue;
      renames_[operation.step][with_slashes(places.absolute(operation.file))] = index;
    }
  }

  // Of the operation with this index. It names its file as that was after the renames before it.
  FileRef now(std::size_t index) const {
    FileRef file = operations_[index].file;
    for (const auto& [step, renames] : renames_) {
      const std::string path = with_slashes(places_.absolute(file));
      for (std::string_view above = path; !above.empty(); above = parent_of(above)) {
        const auto rename = renames.find(above);
        if (rename == renames.end() || rename->second < index) continue;
        const FileRef& to = operations_[rename->second].to;
        const std::string rest = path.substr(above.size());
        if (rest.size() <= file.relative.size()) {
          file = {to.place, to.relative + rest};
        } else {
          const Place place = places_.at(file.place);
          const std::string between = rest.substr(0, rest.size() - file.relative.size() - 1);
          file.place = places_.add(place.name, places_.absolute(to) + between);
        }
        break;
      }
    }
    return file;
  }

 private:
  Places& places_;
  const std::vector<Operation>& operations_;
  // The index of each rename, by its step and then by the path that it takes away.
  std::map<std::uint32_t, std::map<std::string, std::size_t, std::less<>>> renames_;
};

// What a run did to one file, the last first. A recovery may have rewritten it a second time.
struct FileHistory {
  FileRef file;
  std::vector<const Operation*> operations;
};

[[noreturn]] void fail_as_changed() {
  throw store::Error(ProblemKind::changed,
                     "it was changed or removed since that run, so it was left. To move the paths "
                     "in it back, run paths_migrate NEW OLD");
}

// Hashes the first so many bytes of a stream.
class PrefixCheck {
 public:
  explicit PrefixCheck(Content wanted) : hash_(wanted.hash), missing_(wanted.size) {}
  void add(std::string_view piece) {
    piece = piece.substr(0, std::min<std::uint64_t>(piece.size(), missing_));
    hasher_.add(piece);
    missing_ -= piece.size();
  }
  bool passes() const { return missing_ == 0 && hasher_.result() == hash_; }

 private:
  Hash hash_;
  std::uint64_t missing_;
  Hasher hasher_;
};

class FileUndoer {
 public:
  FileUndoer(os::FileSystem& fs, const UndoRequest& request, const FileHistory& history)
      : fs_(fs), request_(request), operations_(history.operations) {}

  store::Outcome operator()(store::Input& input, store::Sink& sink) const {
    if (is_back(input)) return {};
    store::Outcome outcome;
    input.is_link() ? revert_link(input, sink, outcome) : revert_file(input, sink, outcome);
    for (const Operation* operation : operations_) outcome.replacements += operation->replacements;
    outcome.replacements = std::max<std::uint64_t>(outcome.replacements, 1);
    return outcome;
  }

 private:
  // An undo that was cut short, or that had to leave another file, has put it back already.
  bool is_back(store::Input& input) const {
    const Operation& first = *operations_.back();
    if (input.is_link()) return link_hash(input.head()) == first.before.hash;
    if (first.record.is_version_1) return content_hash(*input.file()) == first.before.hash;
    return begins_with(*input.file(), first.before) &&
           (input.status().size == first.before.size ||
            !begins_with(*input.file(), operations_.front()->after));
  }

  void revert_link(store::Input& input, store::Sink& sink, store::Outcome& outcome) const {
    if (link_hash(input.head()) != operations_.front()->after.hash) fail_as_changed();
    const Operation& first = *operations_.back();
    const std::string kept = join(request_.run_folder, first.record.file);
    const bool is_kept_as_link = fs_.is_link(kept);
    const std::string target = is_kept_as_link
                                   ? fs_.read_link(kept)
                                   : read_all(*open_record(fs_, request_.run_folder, first.record));
    if (link_hash(target) != first.before.hash) fail_for_damaged_record();
    sink.replace(input.head(), target);
    if (request_.collect_changes) {
      outcome.changes.push_back({.before = std::string(input.head()), .after = target});
    }
  }

  void revert_file(store::Input& input, store::Sink& sink, store::Outcome& outcome) const {
    const std::optional<std::uint64_t> size = written_size(*input.file(), *operations_.front());
    if (!size) fail_as_changed();

    // Each reverter feeds the one for the operation before it, and the oldest fills `reverted`.
    std::string reverted;
    std::deque<PrefixCheck> checks;
    std::deque<Reverter> reverters;
    Reverter::Output next = [&](std::string_view piece) { reverted += piece; };
    for (auto each = operations_.rbegin(); each != operations_.rend(); ++each) {
      const Operation& operation = **each;
      std::unique_ptr<os::File> record = open_record(fs_, request_.run_folder, operation.record);
      if (operation.record.is_version_1) {
        const auto written = &operation == operations_.front() ? *size : operation.after.size;
        reverters.emplace_front(std::move(record), written, next);
      } else {
        PrefixCheck& check = checks.emplace_back(operation.before);
        const auto checked = [&check, next](std::string_view piece) {
          check.add(piece);
          next(piece);
        };
        reverters.emplace_front(std::move(record), checked,
                                request_.collect_changes ? &outcome.changes : nullptr);
      }
      next = [&reverter = reverters.front()](std::string_view piece) { reverter.feed(piece); };
    }

    for_each_piece(*input.file(), input.status().size, [&](std::string_view piece) {
      next(piece);
      sink.replace(piece, reverted);
      reverted.clear();
    });
    for (Reverter& reverter : reverters) reverter.finish();
    sink.replace({}, reverted);
    if (!std::ranges::all_of(checks, &PrefixCheck::passes)) fail_as_changed();
    // Text that was added right after a path may have made another path of it.
    char following = '\n';
    if (reverters.front().end_of_edits() == *size) input.file()->read(*size, &following, 1);
    if (following != '\n' && following != '\r') fail_as_changed();
  }

  os::FileSystem& fs_;
  const UndoRequest& request_;
  const std::vector<const Operation*>& operations_;
};

class UndoPlanner {
 public:
  UndoPlanner(Planner& planner, const UndoRequest& request)
      : planner_(planner), fs_(planner.fs()), places_(planner.places()), request_(request) {}

  void plan() {
    const Whereabouts whereabouts(places_, request_.operations);
    std::map<std::string, FileHistory> by_path;
    for (std::size_t index = request_.operations.size(); index-- > 0;) {
      const Operation& operation = request_.operations[index];
      if (!request_.is_chosen(operation)) continue;
      if (operation.changes_name()) {
        ask_for_name(operation);
      } else if (const FileRef file = whereabouts.now(index); operation.action == Action::replace) {
        FileHistory& history = by_path[places_.absolute(file)];
        history.file = file;
        history.operations.push_back(&operation);
      } else {
        plan_other(file, operation);
      }
    }
    plan_replacements(by_path);
    for (Moves::Obstacle& obstacle : planner_.plan_moves().obstacles) {
      store::Outcome outcome{.problems = {std::move(obstacle.fault)}};
      request_.on_planned(obstacle.file, Role::ordinary, outcome);
    }
  }

 private:
  void ask_for_name(const Operation& operation) {
    Moves& moves = planner_.moves();
    if (operation.action == Action::rename) {
      // An application may have made its folder again, and the two are then one.
      const bool merges = places_.at(operation.file.place).name != kParentPlace &&
                          fs_.is_folder(places_.absolute(operation.to));
      moves.ask(
          {merges ? Moves::Wish::merge : Moves::Wish::rename, 0, operation.to, operation.file});
    } else {
      const bool was_made = operation.action == Action::make_folder;
      moves.ask(
          {was_made ? Moves::Wish::remove_if_empty : Moves::Wish::make_folder, 0, operation.file});
    }
  }

  void plan_replacements(const std::map<std::string, FileHistory>& by_path) {
    std::vector<const FileHistory*> files;
    files.reserve(by_path.size());
    for (const auto& entry : by_path) files.push_back(&entry.second);
    const auto task_at = [&](std::size_t index) {
      const FileHistory& history = *files[index];
      const Operation& last = *history.operations.front();
      Task task{.file = history.file,
                .role = last.role,
                .edit = FileUndoer(fs_, request_, history),
                .is_undoable = false};
      try {
        const os::Status status = fs_.status(places_.absolute(history.file));
        task.is_link = status.type == os::FileType::link;
        if (status.size == last.after.size && !last.record.is_version_1) {
          task.modified = last.modified_before;
        }
      } catch (const os::Error&) {
        return task;  // opening it will name the problem
      }
      return task;
    };
    planner_.plan_files(files.size(), task_at, [&](std::size_t index, Planned& planned) {
      if (planned.is_absent)
        planned.outcome = guarded([]() -> store::Outcome { fail_as_changed(); });
      request_.on_planned(files[index]->file, files[index]->operations[0]->role, planned.outcome);
    });
  }

  void plan_other(const FileRef& file, const Operation& operation) {
    store::Outcome outcome = guarded([&] {
      return operation.action == Action::create ? plan_removal(file, operation)
                                                : plan_values(file, operation);
    });
    request_.on_planned(file, operation.role, outcome);
  }

  store::Outcome plan_removal(const FileRef& file, const Operation& operation) {
    const std::string path = places_.absolute(file);
    const Side side = side_of(fs_, path, operation);
    if (side == Side::before) return {};
    if (side != Side::after) fail_as_changed();
    const Content content{operation.after.hash, fs_.status(path).size};
    return planner_.remove_file({.file = file, .role = operation.role}, content).outcome;
  }

  store::Outcome plan_values(const FileRef& file, const Operation& operation) {
    store::Outcome outcome{.replacements = operation.replacements};
    const std::string path = places_.absolute(file);
    if (!fs_.is_file(path)) fail_as_changed();
    const std::unique_ptr<os::File> record =
        open_record(fs_, request_.run_folder, operation.record);
    const bool is_preview = planner_.is_preview();
    if (is_preview || request_.collect_changes) {
      require_closed_here(path);
      const store::Applied applied =
          store::edit_in_place(path, *record, store::Direction::backward, true,
                               request_.collect_changes ? &outcome.changes : nullptr);
      if (is_preview && applied.left > 0)
        outcome.problems.push_back(values_left(applied.left, true));
      if (is_preview && applied.changed == 0) outcome.replacements = 0;
    }
    if (outcome.replacements == 0) return outcome;
    planner_.add({.action = Action::edit_in_place,
                  .role = operation.role,
                  .file = file,
                  .replacements = operation.replacements,
                  .record = operation.record,
                  .is_backward = true});
    return outcome;
  }

  static store::Outcome guarded(const std::function<store::Outcome()>& attempt) {
    store::Outcome outcome;
    if (auto fault = fault_of([&] { outcome = attempt(); })) outcome.problems = {std::move(*fault)};
    return outcome;
  }

  Planner& planner_;
  os::FileSystem& fs_;
  Places& places_;
  const UndoRequest& request_;
};

}  // namespace

void plan_undo(Planner& planner, const UndoRequest& request) {
  UndoPlanner(planner, request).plan();
}

}  // namespace paths_align::plan
