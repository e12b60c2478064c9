#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "run/session.h"
#include "store/stores.h"

namespace paths_align::doctor_detail {

// Asks the stores about one file after another, and writes nothing. Use one per thread. Its
// functions throw os::Error or store::Error about the one file.
class FileProbe {
 public:
  FileProbe(const run::Session& session, bool collect_changes);

  // `path` is absolute.
  std::optional<store::Fault> list_paths(const std::string& path, bool is_link,
                                         const store::PathVisitor& visit);
  // What a run with these rules would do.
  store::Outcome preview(const std::string& path, bool is_link, const match::Matcher& rules);
  store::Input& input() { return input_; }

 private:
  store::Store& open(const std::string& path, bool is_link);

  store::Input input_;
  store::Stores stores_;
};

// Calls `task` for each index below `count`, on the session's threads, with that thread's probe.
void probe_each(
    const run::Session& session, std::size_t count, bool collect_changes,
    const std::function<void(std::size_t index, unsigned worker, FileProbe& probe)>& task);

}  // namespace paths_align::doctor_detail
