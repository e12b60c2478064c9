#pragma once

#include <functional>
#include <string>
#include <vector>

#include "plan/planner.h"

// Undo is one more plan, made from what a run's operations recorded.
namespace paths_align::plan {

struct UndoRequest {
  std::string run_folder;
  const std::vector<Operation>& operations;  // all of that run
  std::function<bool(const Operation&)> is_chosen;
  bool collect_changes = false;
  // Told of each file under its present name, and of each name that cannot go back.
  std::function<void(const FileRef&, Role, store::Outcome&)> on_planned;
};

// Puts back the text that the chosen operations replaced, where the files are now, and then their
// names. What was appended since stays, as do mode and owner. A file that changed in any other way
// is a problem. The planner's places begin as those of the run.
void plan_undo(Planner& planner, const UndoRequest& request);

}  // namespace paths_align::plan
