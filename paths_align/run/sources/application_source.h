#pragma once

#include <string>
#include <vector>

#include "run/project/moving.h"

namespace paths_align::run {

// The applications of a run, each planned wholly or not at all. It holds their locks while it
// lives. After an undo it repairs what they have written since, by the way back.
class ApplicationSource final : public Source {
 public:
  explicit ApplicationSource(Moving& moving) : moving_(moving) {}

  void plan(Run& run) override;
  bool leave(const commit::Setback& setback) override;

 private:
  profile::Repair attempt(profile::Application& application, const profile::Job& job);

  Moving& moving_;
  std::vector<std::pair<plan::Group, std::string>> planned_;
  profile::Locks locks_;
};

// Those that the run has changed.
std::vector<profile::Application*> applications_changed_by(UserRuns& runs,
                                                           const MoveIntent& intent);

}  // namespace paths_align::run
