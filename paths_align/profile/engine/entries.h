#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "match/matcher.h"
#include "profile/engine/definition.h"
#include "store/store.h"

// A JSON file with an entry for each project, under the project's path.
namespace paths_align::profile {

struct EntrySurvey {
  bool is_known_shape = true;
  bool needs_merge = false;  // a key that moves would repeat another
  std::vector<std::string> terms;
};

EntrySurvey survey_entries(std::string_view text, const Entries& entries,
                           const match::Matcher& rules);

// Rewrites the document, and merges each entry that would repeat another into that one.
store::Outcome merge_entries(std::string_view text, const Entries& entries,
                             const store::Policy& policy, const match::Matcher& rules,
                             std::string& result);

}  // namespace paths_align::profile
