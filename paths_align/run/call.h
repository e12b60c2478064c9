#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "paths_align/paths_align.h"
#include "select/location.h"
#include "support/parallel.h"
#include "support/problem_kind.h"

namespace paths_align::run {

// How long a run waits for another to release a state folder.
inline constexpr std::chrono::seconds kLockPatience{60};

// The report has absolute paths until the call ends. They then count from one of these.
struct Names {
  std::optional<selection::Location> location;
  // In place of that: the folder that a run with profiles is about, and where else it has been.
  std::vector<match::Path> project;

  std::string shown(const std::string& path) const;
};

// One call of the library. However many runs it makes, it has one report.
struct Call {
  os::FileSystem& fs;
  const Options& options;
  Report& report;
  Names& names;
  Workers workers;

  void warn(ProblemKind kind, std::string message, std::string path = {}) const;
  // Something that was not looked at: a warning, or under --check a problem.
  void add_unverified(Report::Problem problem) const;
  // Does that for the placeholders that the report has counted.
  void warn_of_placeholders() const;
  // For the tool's own notes in a folder. A run that cannot keep them still does its work.
  void warn_of_error(const match::Path& folder, const std::function<void()>& attempt) const;
  // Whatever `body` throws becomes a problem.
  void attempt(const std::function<void()>& body) const;
};

// Attempts `body`, and puts its report in order.
Report run_call(os::FileSystem& fs, const Options& options,
                const std::function<void(const Call&)>& body);

}  // namespace paths_align::run
