#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "doctor/path_tree.h"
#include "doctor/search.h"
#include "paths_align/report.h"
#include "run/workspace/session.h"

namespace paths_align::doctor_detail {

// Sorts stored paths by whether they can be checked here, and checks those that can.
class Diagnosis {
 public:
  explicit Diagnosis(const Host& host) : host_(host) {}

  void add(const StoredPath& stored, std::uint64_t references);
  // The missing folders, without their commands. Adds a note on each kind that was not checked.
  std::vector<Report::MissingFolder> conclude(std::vector<std::string>& notes) const;

 private:
  const Host& host_;
  PathTree native_;
  PathTree foreign_;
  PathTree remote_;
};

using Counts = std::unordered_map<std::string, std::uint64_t>;

// How often the selected files hold each string that begins like a path. Reports those that it
// cannot read.
Counts collect(const run::Session& session, const selection::Found& found);

}  // namespace paths_align::doctor_detail
