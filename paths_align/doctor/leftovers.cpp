#include "doctor/leftovers.h"

#include <algorithm>
#include <mutex>
#include <set>
#include <unordered_set>
#include <utility>
#include <vector>

#include "doctor/earlier_roots.h"
#include "plan/kept.h"
#include "plan/leftover.h"
#include "profile/git/ties.h"
#include "profile/project/sums.h"
#include "run/guard.h"
#include "run/workspace/mentions.h"
#include "support/failure.h"
#include "support/files.h"

namespace paths_align::doctor_detail {
namespace {

using match::Path;

// The files under the root, and those of a workspace that lies outside it.
profile::ProjectFiles files_of_root(const run::Session& session) {
  const profile::Applications applications = profile::load_applications(session.fs);
  const profile::ProjectWalk walk{.exclude = session.config.exclude,
                                  .applications = &applications,
                                  .jobs = session.jobs,
                                  .check_cancelled = [&] { session.check_cancelled(); }};
  const selection::Location& here = session.location;
  profile::ProjectFiles found = profile::find_project_files(session.fs, here.top(), walk);
  // The walk follows no link, so it has also missed a workspace that is one.
  if (here.top().contains(here.workspace) &&
      session.fs.status(here.workspace.text()).type != os::FileType::link) {
    return found;
  }
  const std::string workspace = selection::relative_to(here.top(), here.workspace);
  for (const auto& file : profile::find_project_files(session.fs, here.workspace, walk).files) {
    found.files.push_back({join(workspace, file.path), file.is_link});
  }
  return found;
}

class LeftoverSearch {
 public:
  LeftoverSearch(const run::Session& session, const EarlierRoots& roots,
                 const selection::Found& selected)
      : session_(session),
        roots_(roots),
        heal_command_(session.command({"paths_align", "--full"})),
        matcher_({roots.rules()}),
        sought_(roots.rules()),
        survey_(session.fs) {
    for (const selection::FoundFile& file : selected.files) {
      selected_.insert(absolute(session.location.absolute(file.key)));
    }
  }

  void search_files(const profile::ProjectFiles& project) {
    run::read_each(session_, project.files.size(),
                   [&](std::size_t index, unsigned /*worker*/, store::Reader& reader) {
                     search_file(project.files[index], reader);
                   });
  }

  void search_git(const profile::ProjectFiles& project) {
    // Imported dialogues can name thousands of roots, which git has never known.
    constexpr std::size_t kMostRoots = 32;
    std::vector<profile::Move> moves;
    for (const match::Rule& rule : roots_.rules()) {
      if (moves.size() < kMostRoots && rule.to.same_as(top())) moves.push_back({rule.from, top()});
    }
    if (moves.empty()) return;
    const profile::git::Repairs repairs =
        profile::git::find_repairs(session_.fs, profile::Relocation(session_.fs, std::move(moves)),
                                   project, [](const Path& /*stale*/) { return true; });
    for (const auto& [path, file] : repairs.files) {
      for (const auto& [begin, splice] : file.splices) {
        const auto rule = roots_.rule_for(file.content.substr(begin, splice.end - begin));
        add_for_migration(relative(path), "git worktree or submodule", rule.value_or(0));
      }
    }
    for (const auto& worktree : repairs.foreign_worktrees) {
      add_for_migration(relative(worktree.record.text()), "git worktree or submodule", 0);
    }
    for (const Report::Leftover& each : repairs.leftovers) {
      add({relative(each.path), each.kind, each.remedy, each.command});
    }
    for (const Report::Problem& each : repairs.problems) warn(relative(each.path), each);
  }

  // `path` is relative to the root.
  void warn(const std::string& path, Report::Problem problem) {
    const std::optional<Path> whole = Path::parse(absolute(path));
    problem.path = whole ? selection::relative_to(session_.location.workspace, *whole) : path;
    const auto is_same_file = [&](const Report::Problem& other) {
      return other.path == problem.path;
    };
    const std::scoped_lock lock(mutex_);
    if (std::ranges::any_of(session_.report.problems, is_same_file)) return;
    session_.add_unverified(std::move(problem));
  }

  std::vector<Report::Leftover> sum_up() const { return profile::sum_up_leftovers(found_); }

 private:
  void search_file(const profile::ProjectFiles::File& file, store::Reader& reader) {
    const std::string path = absolute(file.path);
    const bool is_selected = selected_.contains(path);
    // A selected file that cannot be read has been reported already.
    try {
      store::Outcome outcome = reader.open(path, file.is_link).preview(matcher_);
      if (!plan::may_name_old_path(outcome) || !plan::kept_as(survey_, reader.input()).empty())
        return;
      plan::find_remedy(survey_, path, top().text(), top().text(), matcher_, outcome);
      std::set<std::size_t> rules;
      if (outcome.replacements > 0 && roots_.rules().size() > 1)
        rules = reader.open(path, file.is_link).mentions(sought_).rules;
      add_outcome(file, is_selected, outcome, std::move(rules));
    } catch (const os::Error& error) {
      if (!is_selected && error.cause() != os::Cause::missing)
        warn(file.path, problem_from(error, ""));
    } catch (const store::Error& error) {
      if (!plan::kept_as(survey_, path).empty()) return;
      // A file that cannot be changed may still be readable.
      if (error.kind() == ProblemKind::key_conflict ||
          lists_earlier_root(path, file.is_link, reader)) {
        return add({file.path, kind_name(error.kind()), error.what()});
      }
      warn(file.path, error.fault().about(""));
    }
  }

  bool lists_earlier_root(const std::string& path, bool is_link, store::Reader& reader) const {
    bool is_listed = false;
    try {
      reader.open(path, is_link).list_paths([&](std::string_view text) {
        is_listed = is_listed || roots_.rule_for(text).has_value();
      });
    } catch (const os::Error&) {
      return is_listed;
    } catch (const store::Error&) {
      return is_listed;
    }
    return is_listed;
  }

  void add_outcome(const profile::ProjectFiles::File& file, bool is_selected,
                   const store::Outcome& outcome, std::set<std::size_t> rules) {
    if (outcome.leftover && !outcome.leftover->mends_itself) {
      add({file.path, outcome.leftover->kind, outcome.leftover->remedy, outcome.leftover->command});
    }
    // A store finds fault only with what may hold an old path.
    const auto& faults = outcome.problems.empty() ? outcome.warnings : outcome.problems;
    if (!faults.empty() && outcome.replacements == 0) {
      add({file.path, kind_name(faults.front().kind), faults.front().message});
    }
    if (outcome.replacements == 0) return;
    if (rules.empty()) rules.insert(0);
    for (const std::size_t rule : rules) {
      const char* kind = file.is_link ? "link" : "file";
      if (is_selected && roots_.is_drift(rule)) {
        add({file.path, kind, heal_command_, heal_from_anywhere()});
      } else {
        add_for_migration(file.path, kind, rule);
      }
    }
  }

  void add(Report::Leftover leftover) {
    const std::scoped_lock lock(mutex_);
    found_.push_back(std::move(leftover));
  }

  void add_for_migration(const std::string& path, const char* kind, std::size_t rule) {
    const match::Rule& move = roots_.rules()[rule];
    const std::string command = profile::migrate_all_command({move.from, move.to});
    add({path, kind, command, command});
  }

  std::string heal_from_anywhere() const {
    if (heal_command_.find(" --root") != std::string::npos) return heal_command_;
    return session_.command({"paths_align", "--full", "--root", top().text()});
  }

  const Path& top() const { return session_.location.top(); }
  std::string absolute(const std::string& path) const {
    const std::optional<Path> whole = Path::parse(path);
    return (whole ? *whole : top().joined(path)).text();
  }
  std::string relative(const std::string& path) const {
    const std::optional<Path> whole = Path::parse(path);
    return whole ? selection::relative_to(top(), *whole) : path;
  }

  const run::Session& session_;
  const EarlierRoots& roots_;
  std::string heal_command_;
  match::Matcher matcher_;
  store::Sought sought_;
  selection::Survey survey_;
  std::unordered_set<std::string> selected_;  // absolute
  std::mutex mutex_;
  std::vector<Report::Leftover> found_;
};

}  // namespace

void report_leftovers(const run::Session& session, const drift::Memory& memory,
                      const match::Stage& drift, const selection::Found& selected) {
  const profile::ProjectFiles project = files_of_root(session);
  const EarlierRoots roots(session, memory, drift, project);
  if (roots.rules().empty()) return;
  LeftoverSearch search(session, roots, selected);
  for (const Report::Problem& folder : project.unreadable) search.warn(folder.path, folder);
  session.report.not_searched.placeholders = project.placeholders.size();
  run::warn_of_placeholders(session.report, session.options);
  search.search_files(project);
  search.search_git(project);
  session.report.leftovers = search.sum_up();
}

}  // namespace paths_align::doctor_detail
