#include "run/guard.h"

#include <algorithm>
#include <thread>
#include <tuple>

#include "support/failure.h"

namespace paths_align::run {
namespace {

void sort_and_merge(std::vector<Report::Problem>& problems) {
  const auto fields = [](const Report::Problem& p) { return std::tie(p.path, p.kind, p.message); };
  std::ranges::sort(problems, {}, fields);
  const auto same = [&](const auto& a, const auto& b) { return fields(a) == fields(b); };
  problems.erase(std::unique(problems.begin(), problems.end(), same), problems.end());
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

void sort_and_merge(std::vector<Report::Leftover>& leftovers) {
  const auto fields = [](const Report::Leftover& each) {
    return std::tie(each.path, each.kind, each.remedy);
  };
  std::ranges::sort(leftovers, {}, fields);
  leftovers.erase(std::ranges::unique(leftovers, {}, fields).begin(), leftovers.end());
}

}  // namespace

unsigned jobs_for(const Options& options) {
  // Each thread may hold a whole document, and beyond a few the disk is the limit.
  return options.jobs != 0 ? std::min(options.jobs, 256U)
                           : std::clamp(std::thread::hardware_concurrency(), 1U, 12U);
}

void check_cancelled(const Options& options) {
  if (options.cancel != nullptr && *options.cancel) {
    throw Failure("interrupted", "interrupted before it replaced any file. Run it again");
  }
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
    report.problems.push_back({"", "limit", "out of memory. Free some, or run with -j 1"});
  } catch (const std::exception& error) {
    report.problems.push_back({"", "internal", std::string(error.what()) + ". Please report this"});
  }
  return report;
}

void put_in_order(Report& report) {
  sort_and_merge(report.leftovers);
  sort_and_merge(report.files);
  sort_and_merge(report.problems);
  sort_and_merge(report.warnings);
  std::ranges::stable_sort(report.changes, {}, &Report::Change::path);
  report.replacements = 0;
  for (const Report::File& file : report.files) report.replacements += file.replacements;
}

}  // namespace paths_align::run
