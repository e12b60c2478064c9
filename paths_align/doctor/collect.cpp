#include "doctor/collect.h"

#include <mutex>
#include <utility>
#include <vector>

#include "doctor/appearance.h"
#include "run/workspace/mentions.h"
#include "support/failure.h"

namespace paths_align::doctor_detail {
namespace {

// One thread's share of the work.
struct Tally {
  void add(const run::Session& session, const selection::FoundFile& file, store::Reader& reader) {
    const auto count = [this](std::string_view text) {
      if (text.size() <= kLongestPath) ++counts[key.assign(text)];
    };
    try {
      const std::string path = session.location.absolute(file.key);
      if (const std::optional<store::Fault> fault =
              reader.open(path, file.is_link).list_paths(count)) {
        warnings.push_back(fault->about(file.key));
      }
    } catch (const os::Error& error) {
      if (error.cause() != os::Cause::missing) problems.push_back(problem_from(error, file.key));
    } catch (const store::Error& error) {
      problems.push_back(error.fault().about(file.key));
    }
  }

  Counts counts;
  std::vector<Report::Problem> problems;
  std::vector<Report::Problem> warnings;
  std::string key;  // reused, so that a known text costs no allocation
};

}  // namespace

Counts collect(const run::Session& session, const selection::Found& found) {
  const std::size_t total = found.files.size();
  std::vector<Tally> tallies(session.jobs);
  std::mutex progress;
  std::size_t done = 0;
  run::read_each(session, total, [&](std::size_t index, unsigned worker, store::Reader& reader) {
    tallies[worker].add(session, found.files[index], reader);
    if (!session.options.on_progress) return;
    const std::scoped_lock lock(progress);
    session.options.on_progress(++done, total);
  });

  Report& report = session.report;
  report.files_scanned = total;
  for (const selection::Obstacle& hidden : found.hidden) session.add_unverified(hidden.problem);
  Counts counts;
  for (Tally& each : tallies) {
    counts.merge(each.counts);
    for (const auto& [text, count] : each.counts) counts[text] += count;  // those already known
    report.problems.insert(report.problems.end(), each.problems.begin(), each.problems.end());
    for (Report::Problem& warning : each.warnings) session.add_unverified(std::move(warning));
  }
  return counts;
}

}  // namespace paths_align::doctor_detail
