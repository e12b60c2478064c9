#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include "os/file_system.h"
#include "paths_align/report.h"
#include "support/problem_kind.h"

namespace paths_align {

// Ends the whole run. A fault that concerns one file is a Report::Problem and ends nothing.
class Failure : public std::runtime_error {
 public:
  Failure(ProblemKind kind, const std::string& message, std::string path = {})
      : std::runtime_error(message), kind_(kind), path_(std::move(path)) {}

  Report::Problem problem() const { return {path_, kind_name(kind_), what()}; }
  ProblemKind kind() const { return kind_; }

 private:
  ProblemKind kind_;
  std::string path_;
};

// The OS's complaint about one file, with a remedy.
Report::Problem problem_from(const os::Error& error, std::string path);

}  // namespace paths_align
