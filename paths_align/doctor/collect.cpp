#include "doctor/diagnosis.h"

#include <utility>
#include <vector>

#include "doctor/appearance.h"
#include "run/workspace/mentions.h"
#include "support/failure.h"
#include "support/lists.h"

namespace paths_align::doctor_detail {
namespace {

// One thread's share of the work.
struct Tally {
  void add(const run::Session& session, const selection::FoundFile& file, store::Reader& reader) {
    const auto count = [this](std::string_view text) {
      if (text.size() <= kLongestPath) ++counts[key.assign(text)];
    };
    const std::string path = session.location.absolute(file.key);
    try {
      if (const std::optional<store::Fault> fault =
              reader.open(path, file.is_link).list_paths(count)) {
        warnings.push_back(fault->about(path));
      }
    } catch (const os::Error& error) {
      if (error.cause() != os::Cause::missing) problems.push_back(problem_from(error, path));
    } catch (const store::Error& error) {
      problems.push_back(error.fault().about(path));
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
  std::vector<Tally> tallies(session.workers.jobs);
  const auto read = [&](std::size_t index, unsigned worker, store::Reader& reader) {
    tallies[worker].add(session, found.files[index], reader);
  };
  run::read_each(session, total, read, /*is_shown=*/true);

  Report& report = session.report;
  report.files_scanned = total;
  for (const selection::Obstacle& hidden : found.hidden)
    session.add_unverified(session.in_full(hidden.problem));
  Counts counts;
  for (Tally& each : tallies) {
    counts.merge(each.counts);
    for (const auto& [text, count] : each.counts) counts[text] += count;  // those already known
    add_all(report.problems, each.problems);
    for (Report::Problem& warning : each.warnings) session.add_unverified(std::move(warning));
  }
  return counts;
}

}  // namespace paths_align::doctor_detail
