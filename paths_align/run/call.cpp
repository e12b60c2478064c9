#include "run/call.h"

#include <algorithm>
#include <set>
#include <thread>
#include <tuple>

#include "support/failure.h"
#include "support/files.h"
#include "support/lists.h"
#include "support/text.h"

namespace paths_align::run {
namespace {

using match::Path;

Workers workers_for(const Options& options) {
  // Each thread may hold a whole document, and beyond a few the disk is the limit.
  const unsigned jobs = options.jobs != 0
                            ? std::min(options.jobs, 256U)
                            : std::clamp(std::thread::hardware_concurrency(), 1U, 12U);
  const auto check_cancelled = [cancel = options.cancel] {
    if (cancel == nullptr || !*cancel) return;
    throw Failure(ProblemKind::interrupted,
                  "interrupted before it replaced any file. Run it again");
  };
  return {jobs, check_cancelled, options.on_progress, keep_threads()};
}

// A file that both recovery and the run itself changed is listed once.
void sort_and_merge(std::vector<Report::File>& files) {
  std::ranges::sort(files, {}, &Report::File::path);
  std::size_t kept = 0;
  for (Report::File& file : files) {
    if (kept > 0 && files[kept - 1].path == file.path) {
      files[kept - 1].replacements += file.replacements;
    } else {
      std::swap(files[kept++], file);
    }
  }
  files.resize(kept);
}

void put_in_order(Report& report, const Names& names) {
  if (!names.project.empty()) report.root = report.workspace = names.project.front().text();
  const auto name_each = [&](auto&... lists) {
    (std::ranges::for_each(lists, [&](auto& item) { item.path = names.shown(item.path); }), ...);
  };
  name_each(report.files, report.changes, report.problems, report.warnings, report.leftovers,
            report.kept);
  sort_and_merge(report.files);
  sort_without_repeats(report.leftovers,
                       [](const auto& one) { return std::tie(one.path, one.kind, one.remedy); });
  sort_without_repeats(report.kept, [](const auto& one) { return std::tie(one.path, one.kind); });
  for (auto* problems : {&report.problems, &report.warnings})
    sort_without_repeats(*problems,
                         [](const auto& one) { return std::tie(one.path, one.kind, one.message); });
  std::ranges::stable_sort(report.changes, {}, &Report::Change::path);
  std::set<std::string> places;  // a retry searches some of them again
  std::erase_if(report.searched, [&](const auto& place) { return !places.insert(place).second; });
  for (const Report::File& file : report.files) report.replacements += file.replacements;
}

}  // namespace

std::string Names::shown(const std::string& path) const {
  const Path* base = !project.empty() ? &project.back() : location ? &location->workspace : nullptr;
  if (base == nullptr) return path;
  // Most paths need not be parsed.
  if (path != base->text() && is_at_or_below(path, base->text()))
    return selection::name_from(*base, path);
  const std::optional<Path> file = Path::parse(path);
  if (!file) return path;
  for (const Path& folder : project) {
    if (!base->contains(*file)) base = &folder;
  }
  const bool is_in_root = project.empty() && location && location->top().contains(*file);
  if (!is_in_root && !base->contains(*file)) return file->text();
  return base->same_as(*file) ? "." : selection::relative_to(*base, *file);
}

void Call::warn(ProblemKind kind, std::string message, std::string path) const {
  report.warnings.push_back({std::move(path), kind_name(kind), std::move(message)});
}

void Call::add_unverified(Report::Problem problem) const {
  (options.check ? report.problems : report.warnings).push_back(std::move(problem));
}

void Call::warn_of_placeholders() const {
  const auto is_earlier = [](const auto& one) { return kind_of(one) == ProblemKind::placeholder; };
  std::erase_if(options.check ? report.problems : report.warnings, is_earlier);
  if (report.not_searched.placeholders == 0) return;
  add_unverified({"", kind_name(ProblemKind::placeholder),
                  "did not search " + counted(report.not_searched.placeholders, "file") +
                      " whose content is only in the cloud. Download those that may name the old "
                      "folder, and run again"});
}

void Call::warn_of_error(const Path& folder, const std::function<void()>& attempt) const {
  try {
    attempt();
  } catch (const os::Error& error) {
    report.warnings.push_back(problem_from(error, folder.text()));
  }
}

void Call::attempt(const std::function<void()>& body) const {
  try {
    body();
  } catch (const Failure& failure) {
    report.problems.push_back(failure.problem());
  } catch (const os::Error& error) {
    report.problems.push_back(problem_from(error, ""));
  } catch (const std::bad_alloc&) {
    report.problems.push_back(
        {"", kind_name(ProblemKind::limit), "out of memory. Free some, or run with -j 1"});
  } catch (const std::exception& error) {
    report.problems.push_back(
        {"", kind_name(ProblemKind::internal), std::string(error.what()) + ". Please report this"});
  }
}

Report run_call(os::FileSystem& fs, const Options& options,
                const std::function<void(const Call&)>& body) {
  Report report{.dry_run = options.dry_run || options.check};
  Names names;
  const Call call{fs, options, report, names, workers_for(options)};
  call.attempt([&] { body(call); });
  put_in_order(report, names);
  return report;
}

}  // namespace paths_align::run
