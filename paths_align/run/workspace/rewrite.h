#pragma once

#include <string>

#include "run/run.h"
#include "run/workspace/work.h"

namespace paths_align::run {

// The selected files of a workspace, and its alias table.
class WorkspaceSource final : public Source {
 public:
  // `state` is the workspace's own, and is locked.
  WorkspaceSource(const Session& session, commit::StateFolder& state, Work& work);

  void plan(Run& run) override;
  bool leave(const commit::Setback& setback) override;
  void follow() override;

  const Session& session() const { return session_; }
  const Work& work() const { return work_; }
  // In a run of the workspace alone, which its own state folder keeps.
  void perform_alone();
  void perform_alone(Run& run);

 private:
  plan::FileRef file_of(const std::string& key) const;
  void plan_table(plan::Planner& planner);
  void plan_jobs(Run& run);

  const Session& session_;
  commit::StateFolder& state_;
  Work& work_;
  plan::PlaceId workspace_ = 0;
  plan::PlaceId root_ = 0;
  bool is_alone_ = false;
};

}  // namespace paths_align::run
