#include "doctor/collect.h"

#include <memory>
#include <mutex>

#include "doctor/appearance.h"
#include "run/reader.h"
#include "store/sqlite/database.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/parallel.h"

namespace paths_align::doctor_detail {
namespace {

// One thread's share of the work.
class Collector {
 public:
  explicit Collector(const run::Session& session)
      : session_(session), rewriter_({.skip_keys = session.selection.skip_keys}) {}

  void add(const selection::FoundFile& found) {
    try {
      if (const std::optional<store::Fault> fault = read(found)) {
        warnings.push_back({found.key, fault->kind, fault->message});
      }
    } catch (const os::Error& error) {
      if (error.cause() != os::Cause::missing) problems.push_back(problem_from(error, found.key));
    } catch (const store::Error& error) {
      problems.push_back({found.key, error.kind(), error.what()});
    }
  }

  Counts counts;
  std::vector<Report::Problem> problems;
  std::vector<Report::Problem> warnings;

 private:
  std::optional<store::Fault> read(const selection::FoundFile& found) {
    const store::json::StringVisitor count = [this](std::string_view text) {
      if (text.size() <= kLongestPath) ++counts[key_.assign(text)];
    };
    const std::string path = session_.location.absolute(found.key);
    if (found.is_link) {
      count(session_.fs.read_link(path));
      return std::nullopt;
    }
    require_closed_here(path);
    std::unique_ptr<os::File> file = session_.fs.open(path);
    switch (reader_.read(*file, found.key)) {
      case run::Format::document:
        return rewriter_.visit_paths(reader_.bytes(), count);
      case run::Format::too_large:
        return run::size_fault();
      case run::Format::lines:
        rewriter_.visit_paths_in_lines(run::source_of(*file), count);
        break;
      case run::Format::database:
        file.reset();  // on POSIX, closing it later would drop SQLite's locks
        store::sqlite::visit_paths(path, {}, rewriter_, count);
        break;
    }
    return std::nullopt;
  }

  const run::Session& session_;
  run::Reader reader_;
  store::json::Rewriter rewriter_;
  std::string key_;
};

}  // namespace

Counts collect(const run::Session& session, const selection::Found& found) {
  constexpr std::size_t kBatch = 64;
  const std::size_t total = found.files.size();
  std::vector<std::unique_ptr<Collector>> collectors(session.jobs);
  std::mutex progress;
  std::size_t done = 0;
  parallel_for(total, session.jobs, kBatch, [&](std::size_t index, unsigned worker) {
    session.check_cancelled();
    if (!collectors[worker]) collectors[worker] = std::make_unique<Collector>(session);
    collectors[worker]->add(found.files[index]);
    if (!session.options.on_progress) return;
    const std::scoped_lock lock(progress);
    session.options.on_progress(++done, total);
  });

  Report& report = session.report;
  report.files_scanned = total;
  for (const selection::Obstacle& hidden : found.hidden) session.add_unverified(hidden.problem);
  Counts counts;
  for (const std::unique_ptr<Collector>& each : collectors) {
    if (!each) continue;
    counts.merge(each->counts);
    for (const auto& [text, count] : each->counts) counts[text] += count;  // those already known
    report.problems.insert(report.problems.end(), each->problems.begin(), each->problems.end());
    for (Report::Problem& warning : each->warnings) session.add_unverified(std::move(warning));
  }
  return counts;
}

}  // namespace paths_align::doctor_detail
