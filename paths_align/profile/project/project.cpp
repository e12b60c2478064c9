#include "profile/project/project.h"

#include <map>
#include <set>
#include <utility>

#include "plan/leftover.h"
#include "plan/planner.h"
#include "profile/git/ties.h"
#include "profile/project/conda.h"
#include "profile/project/manifests.h"
#include "profile/project/python_record.h"
#include "profile/project/settings.h"
#include "select/location.h"
#include "select/toolchain/survey.h"
#include "store/binary/binary_store.h"
#include "store/reader.h"
#include "store/store.h"
#include "store/stores.h"
#include "support/digest.h"
#include "support/files.h"
#include "support/lists.h"

namespace paths_align::profile {
namespace {

using match::Path;

class ProjectPlanner {
 public:
  ProjectPlanner(const ProjectJob& job, Repair& repair)
      : job_(job),
        repair_(repair),
        fs_(job.planner.fs()),
        folder_(job.relocation.folder()),
        folder_after_(job.relocation.is_beside() ? job.relocation.after(folder_)
                                                 : job.relocation.destination()),
        place_(job.planner.places().add(std::string(job.place), folder_.text())),
        settings_(job, repair_.problems),
        installed_(conda::find_installed(fs_, folder_, job.files)),
        program_(fs_) {}

  void plan() {
    for (Report::Problem problem : job_.files.unreadable) {
      problem.path = join(folder_.text(), problem.path);
      repair_.problems.push_back(std::move(problem));
    }
    const git::Repairs of_git =
        git::find_repairs(fs_, job_.relocation, job_.files, job_.may_reach_outside);
    repair_.not_searched.placeholders += of_git.placeholders.size();
    plan_files(of_git.hooks);
    plan_python_records();
    plan_conda_records();
    sum_up();
    plan_git(of_git);
  }

 private:
  void plan_files(const std::vector<ProjectFiles::File>& hooks) {
    std::vector<const ProjectFiles::File*> files;
    files.reserve(job_.files.files.size());
    for (const ProjectFiles::File& file : job_.files.files) {
      if (!settings_.excludes(file.path) && !job_.planned.contains(file.path))
        files.push_back(&file);
    }
    // A workspace cannot do without the files that it selects.
    for (const ProjectFiles::File& file : job_.files.placeholders) {
      if (settings_.excludes(file.path)) continue;
      if (settings_.reading_of(file.path).as_text) {
        ++repair_.not_searched.placeholders;
      } else {
        files.push_back(&file);
      }
    }
    for (const ProjectFiles::File& hook : hooks) files.push_back(&hook);
    selection::Survey survey(fs_);
    const Manifests manifests(fs_, job_.relocation, survey.toolchains());
    const auto task_at = [&](std::size_t index) {
      const std::string& path = files[index]->path;
      const ProjectSettings::Reading reading = settings_.reading_of(path);
      plan::Task task{.file = {place_, path},
                      .is_link = files[index]->is_link,
                      .matcher = &job_.relocation.matcher(),
                      .policy = reading.policy,
                      .group = job_.group,
                      // Python trusts a .pyc while size and time agree, and a second move can
                      // bring the first size back.
                      .advances_time = path.ends_with(".py"),
                      .survey = &survey,
                      .place_after = folder_after_.text(),
                      .as_text = reading.as_text,
                      .skips_media = reading.as_text.has_value()};
      if (manifests.is_concerned(path, task.is_link))
        task.edit = with_relative_paths(manifests, path, reading.policy);
      if (const auto* padded = padded_file(path); padded != nullptr && !task.is_link)
        task.edit = patching(*padded);
      if (reading.obstacle != nullptr) task.edit = only_look(*reading.obstacle);
      if (job_.adjust) job_.adjust(task);
      return task;
    };
    const auto take = [&](std::size_t index, plan::Planned& planned) {
      if (!planned.is_absent) take_outcome(files[index]->path, planned.outcome);
    };
    job_.planner.plan_files(files.size(), task_at, take, /*is_shown=*/true);
  }

  // A run plans a file only once, so its store and the manifests take turns on a copy.
  plan::Edit with_relative_paths(const Manifests& manifests, const std::string& path,
                                 plan::PolicyId policy) const {
    return [this, &manifests, &path, policy](store::Input& input, store::Sink& sink) {
      const std::string before(input.bytes());
      store::TextSink copy;
      store::Stores stores(job_.planner.policy(policy));
      store::Outcome outcome = stores.of(input).plan(input, job_.relocation.matcher(), copy);
      std::string after = outcome.replacements > 0 ? copy.result(before) : before;
      manifests.rework(path, input.is_link(), after, outcome);
      if (!job_.policy.collect_changes) outcome.changes.clear();
      if (outcome.replacements > 0) sink.replace(before, after);
      return outcome;
    };
  }

  // Changes nothing, and makes a leftover of a file that holds an old path.
  plan::Edit only_look(const std::string& obstacle) const {
    return [this, &obstacle](store::Input& input, store::Sink& /*sink*/) -> store::Outcome {
      if (!store::binary::holds_old_path(input, job_.relocation.matcher())) return {};
      return {.leftover = store::Leftover{"config", obstacle}};
    };
  }

  const conda::Installed* padded_file(const std::string& path) const {
    const auto found = installed_.find(path);
    const bool is_padded = found != installed_.end() && found->second.room > 0;
    return is_padded && !folder_.is_windows() ? &found->second : nullptr;
  }

  plan::Edit patching(const conda::Installed& file) const {
    return [this, &file](store::Input& input, store::Sink& sink) {
      const match::Matcher& rules = job_.relocation.matcher();
      if (input.status().size > store::kMaxDocumentSize) return store::binary::plan(input, rules);
      const SplicedFile patched = conda::patch(std::string(input.bytes()), file, job_.relocation);
      return patched.splices.empty() ? store::binary::plan(input, rules)
                                     : patched.plan(input, sink, job_.policy.collect_changes);
    };
  }

  void take_outcome(const std::string& path, store::Outcome& outcome) {
    ++repair_.files_scanned;
    if (outcome.is_unsearched) ++repair_.not_searched.media;
    if (outcome.replacements > 0) changed_.insert(path);
    if (std::optional<store::Leftover>& leftover = outcome.leftover) {
      if (!leftover->mends_itself && leftover->command.empty()) {
        leftover->command = command_for_program(program_, job_.relocation, folder_.joined(path));
        if (!leftover->command.empty()) leftover->remedy = leftover->command;
      }
      if (leftover->mends_itself) {
        kept_.push_back({path, leftover->kind});
      } else {
        leftovers_.push_back(leftover->about(path));
      }
    }
    if (!outcome.kept.empty()) kept_.push_back({path, std::exchange(outcome.kept, {})});
    if ((!outcome.problems.empty() || !outcome.warnings.empty()) &&
        settings_.reading_of(path).as_text)
      leave_instead(path, outcome);
    if (outcome.replacements + outcome.near_misses + outcome.problems.size() +
            outcome.warnings.size() + outcome.notes.size() >
        0) {
      repair_.add(join(folder_.text(), path), std::move(outcome));
    }
  }

  // What a store could not rewrite stops nothing.
  void leave_instead(const std::string& path, store::Outcome& outcome) {
    const auto leave = [&](const store::Fault& fault) {
      leftovers_.push_back({path, kind_name(fault.kind), fault.message});
      return true;
    };
    std::erase_if(outcome.problems, [&](const store::Fault& fault) {
      return plan::leaves_old_path(fault) && leave(fault);
    });
    // The other warnings are about what has been written, or could not be seen.
    std::erase_if(outcome.warnings, [&](const store::Fault& fault) {
      return (fault.kind == ProblemKind::invalid_json || fault.kind == ProblemKind::link) &&
             leave(fault);
    });
  }

  void plan_python_records() {
    std::set<std::string_view> changed_names;
    for (const std::string& path : changed_) changed_names.insert(name_of(path));
    for (const ProjectFiles::File& file : job_.files.files) {
      if (changed_names.empty() || file.is_link || !is_python_record(file.path) ||
          changed_.contains(file.path) || settings_.excludes(file.path)) {
        continue;
      }
      const Path packages = folder_.joined(file.path).without_last(2);
      const auto rewritten_file = [&](std::string_view listed) {
        return changed_names.contains(name_of(listed)) ? rewritten(packages.joined(listed))
                                                       : std::nullopt;
      };
      const auto edit = [&](store::Input& input, store::Sink& sink) {
        return update_python_record(std::string(input.bytes()), rewritten_file)
            .plan(input, sink, job_.policy.collect_changes);
      };
      store::Outcome outcome =
          job_.planner.plan_file({.file = {place_, file.path}, .group = job_.group, .edit = edit})
              .outcome;
      if (outcome.replacements > 0 || !outcome.problems.empty())
        repair_.add(join(folder_.text(), file.path), std::move(outcome));
    }
  }

  // `conda doctor` takes a file for damaged unless its record has its digest.
  void plan_conda_records() {
    std::map<std::string, SplicedFile> records;
    for (const auto& [path, file] : installed_) {
      if (changed_.contains(file.record) || settings_.excludes(file.record)) continue;
      const std::optional<Rewritten> change = rewritten(folder_.joined(path));
      if (!change || digest_of(Digest::sha256, change->before) != file.digest) continue;
      auto& [content, splices] = records[file.record];
      if (content.empty()) content = read_file(fs_, join(folder_.text(), file.record)).value_or("");
      const std::string digest = digest_of(Digest::sha256, change->after);
      for (auto at = content.find(file.digest); at != content.npos;
           at = content.find(file.digest, at + 1)) {
        splices[at] = {at + digest.size(), digest};
      }
    }
    for (const auto& [path, record] : records) plan_splices(folder_.joined(path), record);
  }

  void plan_splices(const Path& path, const SplicedFile& file) {
    const auto edit = [&](store::Input& input, store::Sink& sink) {
      return file.plan(input, sink, job_.policy.collect_changes);
    };
    const plan::Task task{.file = reference_to(path), .group = job_.group, .edit = edit};
    repair_.add(path.text(), job_.planner.plan_file(task).outcome);
  }

  // What the run makes of a small or padded file. Nothing if it stays.
  std::optional<Rewritten> rewritten(const Path& file) const {
    const std::string path = selection::relative_to(folder_, file);
    if (!changed_.contains(path)) return std::nullopt;
    store::Reader reader(fs_, job_.planner.policy(settings_.reading_of(path).policy));
    store::Input& input = reader.open(file.text()).input();
    if (const conda::Installed* padded = padded_file(path)) {
      const SplicedFile patched =
          conda::patch(std::string(input.bytes()), *padded, job_.relocation);
      return Rewritten{patched.content, patched.result()};
    }
    if (!input.is_head_whole() || store::sqlite::claims(input)) return std::nullopt;
    Rewritten change{std::string(input.head())};
    const store::Outcome outcome = reader.rewrite(job_.relocation.matcher(), change.after);
    return outcome.replacements > 0 ? std::optional(change) : std::nullopt;
  }

  void sum_up() {
    const auto summed = [&](std::vector<Report::Leftover> files) {
      if (!job_.is_sparse) return sum_up_leftovers(files, folder_.text());
      for (Report::Leftover& file : files) file.path = join(folder_.text(), file.path);
      return files;
    };
    add_all(repair_.leftovers, summed(std::move(leftovers_)));
    for (const Report::Leftover& sum : summed(std::move(kept_)))
      repair_.kept.push_back({sum.path, sum.kind});
    std::vector<std::string> changed;
    changed.reserve(changed_.size());
    for (const std::string& path : changed_) changed.push_back(join(folder_.text(), path));
    add_all(repair_.tracked, git::tracked_by_git(fs_, changed));
  }

  plan::FileRef reference_to(const Path& path) {
    if (folder_.contains(path)) return {place_, selection::relative_to(folder_, path)};
    return {job_.planner.places().add("git", path.without_last(1).text()), path.names().back()};
  }

  void plan_git(const git::Repairs& repairs) {
    for (const auto& [path, file] : repairs.files) {
      if (job_.planned.contains(selection::name_from(folder_, path))) continue;
      plan_splices(selection::typed_path(path), file);
      ++repair_.files_scanned;
    }
    for (const git::Repairs::ForeignWorktree& foreign : repairs.foreign_worktrees) {
      job_.planner.move(job_.group, reference_to(foreign.record),
                        reference_to(foreign.set_aside_as));
      repair_.notes.push_back("The worktree " + foreign.worktree.text() +
                              " stays with the original, and this copy lets go of it.");
    }
    repair_.plan_moves(job_.planner);
    add_all(repair_.leftovers, repairs.leftovers);
    add_all(repair_.problems, repairs.problems);
  }

  const ProjectJob& job_;
  Repair& repair_;
  os::FileSystem& fs_;
  const Path& folder_;
  const Path folder_after_;
  const plan::PlaceId place_;

  const ProjectSettings settings_;
  const std::map<std::string, conda::Installed> installed_;
  store::Input program_;
  // Of single files, relative to the project.
  std::vector<Report::Leftover> leftovers_;
  std::vector<Report::Leftover> kept_;
  std::set<std::string> changed_;
};

}  // namespace

void plan_project(const ProjectJob& job, Repair& repair) { ProjectPlanner(job, repair).plan(); }

}  // namespace paths_align::profile
