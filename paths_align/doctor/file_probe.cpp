#include "doctor/file_probe.h"

#include <memory>
#include <string_view>
#include <vector>

#include "support/parallel.h"

namespace paths_align::doctor_detail {

FileProbe::FileProbe(const run::Session& session, bool collect_changes)
    : input_(session.fs, [&session] { session.check_cancelled(); }),
      stores_({.skip_keys = session.selection.skip_keys,
               .collect_changes = collect_changes,
               .blobs = session.selection.blobs}) {}

std::optional<store::Fault> FileProbe::list_paths(const std::string& path, bool is_link,
                                                  const store::PathVisitor& visit) {
  return open(path, is_link).list_paths(input_, visit);
}

store::Outcome FileProbe::preview(const std::string& path, bool is_link,
                                  const match::Matcher& rules) {
  store::DroppingSink sink;
  return open(path, is_link).plan(input_, rules, sink);
}

store::Store& FileProbe::open(const std::string& path, bool is_link) {
  is_link ? input_.open_link(path) : input_.open_file(path);
  return stores_.of(input_);
}

void probe_each(
    const run::Session& session, std::size_t count, bool collect_changes,
    const std::function<void(std::size_t index, unsigned worker, FileProbe& probe)>& task) {
  constexpr std::size_t kBatch = 64;
  std::vector<std::unique_ptr<FileProbe>> probes(session.jobs);
  parallel_for(count, session.jobs, kBatch, [&](std::size_t index, unsigned worker) {
    session.check_cancelled();
    if (!probes[worker]) probes[worker] = std::make_unique<FileProbe>(session, collect_changes);
    task(index, worker, *probes[worker]);
  });
}

}  // namespace paths_align::doctor_detail
