#pragma once

#include <optional>
#include <vector>

#include "run/session.h"
#include "store/json/rewriter.h"

namespace paths_align::run {

// What a dialogue's `path` says.
struct Testimony {
  std::optional<selection::Location> stored;
  std::optional<store::Fault> fault;  // in the file's content
  bool unclear = false;               // for any reason, so it is asked again next time
};

struct Survey {
  selection::Found found;
  std::vector<Testimony> testimonies;  // one for each of found.markers

  // The stored location, if the dialogues that name one all name the same.
  std::optional<selection::Location> agreed() const;
  bool has_evidence() const;
  bool is_complete() const;
};

// Finds the files, and reads the `path` of each new or changed dialogue. `previous` is where the
// memory says that the workspace was.
Survey take_survey(const Session& session, selection::FindOptions options,
                   const std::optional<selection::Location>& previous);

}  // namespace paths_align::run
