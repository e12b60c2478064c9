#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "drift/memory.h"
#include "drift/path_set.h"
#include "match/matcher.h"
#include "profile/project/files.h"
#include "run/workspace/session.h"

namespace paths_align::doctor_detail {

// Looks under the whole root, and adds to the report all that still names an earlier root.
// paths_align by itself applies `drift` to the files in `selected`.
void report_leftovers(const run::Session& session, const drift::Memory& memory,
                      const match::Stage& drift, const selection::Found& selected);

// Adds a note on the files among `keys` that mention the root, or one of its earlier places.
void note_unselected(const run::Session& session, const std::vector<std::string>& keys,
                     const match::Stage& drift);

// Where the runs with profiles that can still be undone have moved the root from.
std::vector<match::Path> moved_from(const run::Session& session);

// Every place where the root is known to have been, whether or not a folder is still there.
class EarlierRoots {
 public:
  // `drift` is what paths_align would apply. More comes from the memory, and from files of the
  // project that stored their own place, such as a virtual environment.
  EarlierRoots(const run::Session& session, const drift::Memory& memory, const match::Stage& drift,
               const profile::ProjectFiles& project);

  // A rule from each to the present place. Those that only a dialogue names come last.
  const match::Stage& rules() const { return rules_; }
  // Whether paths_align applies this rule by itself.
  bool is_drift(std::size_t rule) const { return is_drift_[rule]; }
  // The rule for a path in a usual spelling.
  std::optional<std::size_t> rule_for(std::string_view text) const;

 private:
  void add(const match::Stage& rules);

  match::Stage rules_;
  std::vector<bool> is_drift_;
  drift::PathSet index_;
};

}  // namespace paths_align::doctor_detail
