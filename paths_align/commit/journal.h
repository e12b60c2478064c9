#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "plan/operation.h"

// The record of one run. docs/safety.md describes it.
namespace paths_align::commit {

using RunNumber = std::uint32_t;

// Journals of version 1 knew only these two places, and did not list them.
inline constexpr std::string_view kWorkspacePlace = "workspace";
inline constexpr std::string_view kRootPlace = "root";

struct Journal {
  std::int64_t time = 0;  // nanoseconds since 1970
  // The caller's own texts: what the run is for, and the memory that it found and leaves.
  std::string intent;
  std::string memory_before;
  std::string memory_after;
  plan::Places places;
  std::vector<plan::Operation> operations;

  // The name of the run's folder in a place that lies on another disk than the state.
  std::string staging_name;
  // Groups of which an operation has failed, so that the rest must be taken back.
  std::vector<plan::Group> failed_groups;

  // Set if this run takes back another: all of it, or else only the groups that failed there.
  RunNumber undoes = 0;
  bool undoes_failed_groups = false;
  bool is_undo_incomplete = false;  // a file was left for a reason that may pass
};

std::string to_text(const Journal& journal);
// Throws std::invalid_argument, with the cause, for anything but a whole journal of a known
// version.
Journal read_journal(std::string_view text);

}  // namespace paths_align::commit
