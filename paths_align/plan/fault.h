#pragma once

#include <cstdint>
#include <optional>

#include "os/file_system.h"
#include "store/outcome.h"
#include "support/failure.h"
#include "support/text.h"

namespace paths_align::plan {

inline store::Fault fault_from(const os::Error& error) {
  const Report::Problem problem = problem_from(error, "");
  return {kind_of(problem), problem.message};
}

// Calls `attempt`, and returns what it throws about the one file, with a remedy.
template <typename Attempt>
std::optional<store::Fault> fault_of(Attempt attempt) {
  try {
    attempt();
    return std::nullopt;
  } catch (const store::Error& error) {
    return error.fault();
  } catch (const os::Error& error) {
    return fault_from(error);
  }
}

// For values of a database that another program has changed.
inline store::Fault values_left(std::uint64_t count, bool in_undo) {
  if (in_undo) {
    return {ProblemKind::changed,
            counted(count, "value") +
                " changed since that run and stayed so. To move the paths there back, "
                "run paths_migrate NEW OLD"};
  }
  return {ProblemKind::busy,
          counted(count, "value") +
              " changed during the run and stayed so. Stop the program that writes them "
              "and run again"};
}

}  // namespace paths_align::plan
