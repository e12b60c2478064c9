#pragma once

#include <cstddef>
#include <map>
#include <string>

#include "store/store.h"

namespace paths_align::profile {

// Throws store::Error if the file or link is no longer as it was read.
void require_unchanged(store::Input& input, std::string_view content);

struct Splice {
  std::size_t end = 0;
  std::string text;
};

// Edits that a profile has worked out itself, for a file that no store would change so.
struct SplicedFile {
  std::string content;                    // as it was read
  std::map<std::size_t, Splice> splices;  // by where each begins

  std::string result() const;
  // Stands in for Store::plan(). Throws store::Error if the file has changed since it was read.
  store::Outcome plan(store::Input& input, store::Sink& sink, bool collect_changes) const;
};

}  // namespace paths_align::profile
