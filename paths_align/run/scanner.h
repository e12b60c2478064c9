#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "commit/staging.h"
#include "run/work.h"
#include "store/stores.h"

namespace paths_align::run {

// One thread's way from a file to its edits and, given a Staging, to its staged new content.
class Scanner {
 public:
  Scanner(const Session& session, const drift::Intent& intent, commit::Staging* staging,
          unsigned worker);

  // `matcher` is null for an empty chain. Throws os::Error or store::Error about the one file.
  Planned scan(const Job& job, const match::Matcher* matcher);

 private:
  class FileSink;

  void check_replaceable(const Job& job, const std::string& path, const os::Status& status);

  const Session& session_;
  const drift::Intent& intent_;
  commit::Staging* staging_;
  unsigned worker_;
  store::Input input_;
  store::Stores for_history_;
  store::Stores for_settings_;
  // The last ones that passed the check, as neighbouring files share them.
  std::optional<std::pair<std::uint32_t, std::uint32_t>> imitable_owners_;
  std::optional<std::string> writable_folder_;
  std::optional<std::uint64_t> device_;  // of the workspace
};

}  // namespace paths_align::run
