#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <vector>

#include "run/workspace/session.h"
#include "store/outcome.h"

// What the dialogues say about where the workspace was.
namespace paths_align::run {

// What came of reading the `path` of one dialogue.
struct DialogueOrigin {
  std::optional<std::size_t> place;   // an index into Survey::places
  std::optional<store::Fault> fault;  // in the file's content
  bool unclear = false;               // for any reason, so it is read again next time
};

struct Survey {
  selection::Found found;               // its markers are the dialogues
  std::vector<DialogueOrigin> origins;  // one for each of them
  std::vector<selection::Location> places;
  std::vector<Report::Problem> problems;
  std::vector<Report::Problem> unverified;

  // The place that more dialogues stored than any other. All names of the present place count as
  // one, for which it returns nothing.
  std::optional<selection::Location> most_stored(const Session& session) const;
  bool is_complete() const;
};

// Reads the `path` of each new or changed dialogue in `survey.found`, or of an even sample of
// them. `previous` is where the memory says that the workspace was. Reports nothing.
void read_dialogues(const Session& session, const std::optional<selection::Location>& previous,
                    Survey& survey, std::size_t at_most = std::numeric_limits<std::size_t>::max());

// Finds the files, reads the dialogues, and reports what could not be read.
Survey take_survey(const Session& session, selection::FindOptions options,
                   const std::optional<selection::Location>& previous);

}  // namespace paths_align::run
