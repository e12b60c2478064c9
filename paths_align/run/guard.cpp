#include "run/guard.h"

#include <algorithm>
#include <set>
#include <thread>
#include <tuple>

#include "support/failure.h"
#include "support/text.h"

namespace paths_align::run {
namespace {

template <typename Item, typename Fields>
void sort_and_merge(std::vector<Item>& items, Fields fields) {
  std::ranges::sort(items, {}, fields);
  const auto same = [&](const Item& a, const Item& b) { return fields(a) == fields(b); };
  items.erase(std::unique(items.begin(), items.end(), same), items.end());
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

}  // namespace

unsigned jobs_for(const Options& options) {
  // Each thread may hold a whole document, and beyond a few the disk is the limit.
  return options.jobs != 0 ? std::min(options.jobs, 256U)
                           : std::clamp(std::thread::hardware_concurrency(), 1U, 12U);
}

void check_cancelled(const Options& options) {
  if (options.cancel != nullptr && *options.cancel) {
    throw Failure(ProblemKind::interrupted,
                  "interrupted before it replaced any file. Run it again");
  }
}

void add_unverified(Report& report, const Options& options, Report::Problem problem) {
  (options.check ? report.problems : report.warnings).push_back(std::move(problem));
}

void warn_of_placeholders(Report& report, const Options& options) {
  const auto is_earlier = [](const auto& one) { return kind_of(one) == ProblemKind::placeholder; };
  std::erase_if(options.check ? report.problems : report.warnings, is_earlier);
  if (report.not_searched.placeholders == 0) return;
  add_unverified(report, options,
                 {"", kind_name(ProblemKind::placeholder),
                  "did not search " + counted(report.not_searched.placeholders, "file") +
                      " whose content is only in the cloud. Download those that may name the old "
                      "folder, and run again"});
}

Report run_guarded(const Options& options, const std::function<void(Report&)>& body) {
  Report report;
  report.dry_run = options.dry_run || options.check;
  try {
    body(report);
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
  return report;
}

void put_in_order(Report& report) {
  sort_and_merge(report.files);
  sort_and_merge(report.leftovers,
                 [](const auto& one) { return std::tie(one.path, one.kind, one.remedy); });
  sort_and_merge(report.kept, [](const auto& one) { return std::tie(one.path, one.kind); });
  for (auto* problems : {&report.problems, &report.warnings})
    sort_and_merge(*problems,
                   [](const auto& one) { return std::tie(one.path, one.kind, one.message); });
  std::ranges::stable_sort(report.changes, {}, &Report::Change::path);
  std::set<std::string> places;  // a retry searches some of them again
  std::erase_if(report.searched, [&](const auto& place) { return !places.insert(place).second; });
  report.replacements = 0;
  for (const Report::File& file : report.files) report.replacements += file.replacements;
}

}  // namespace paths_align::run
