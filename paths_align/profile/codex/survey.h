#pragma once

#include <optional>
#include <string>
#include <vector>

#include "profile/codex/rollout.h"
#include "profile/engine/planning.h"

namespace paths_align::profile::codex {

struct Rollout {
  std::string path;
  std::optional<Header> header;  // read only if the move may concern it
  std::optional<store::Fault> fault;
  bool names_old_place = false;  // in its header, or in the index of threads
  bool names_new_place = false;
  bool is_indexed = false;
};

// Reads the first line of every rollout, and Codex's index of threads.
std::vector<Rollout> survey_rollouts(os::FileSystem& fs, const Installation& installation,
                                     const match::Matcher& rules, const match::Path& destination,
                                     const Workers& workers);

}  // namespace paths_align::profile::codex
