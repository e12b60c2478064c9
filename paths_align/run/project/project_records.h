#pragma once

#include <string>
#include <vector>

#include "run/project/moving.h"

namespace paths_align::run {

// The records of where each project under the folder was last seen, and of what it has missed. Like
// a workspace's memory, they follow after the files and go back before them.
class ProjectRecords final : public Source {
 public:
  // With `makes_record`, the folder itself gets one even if it has none and misses nothing.
  ProjectRecords(Moving& moving, bool makes_record)
      : moving_(moving), makes_record_(makes_record) {}

  void plan(Run& run) override;
  void follow() override;

 private:
  std::vector<profile::Missed> missed_by(const MoveIntent::Project& project) const;

  Moving& moving_;
  bool makes_record_;
  std::vector<MoveIntent::Project> projects_;
};

// How the records of the project at `relative` below the moved folder are to change. A copy gets a
// number of its own.
MoveIntent::Project plan_records(os::FileSystem& fs, const profile::Move& move,
                                 const std::string& relative);

// Before an undo, with the folder at `here`.
void take_back_records(UserRuns& runs, const MoveIntent& intent, const match::Path& here);

}  // namespace paths_align::run
