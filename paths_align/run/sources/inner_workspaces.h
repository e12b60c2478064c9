#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "run/sources/sources.h"

namespace paths_align::run {

// The memory and the alias table of each workspace in the project.
//
// A memory is no operation of the run, because any later start may write it, and undo would then
// refuse. It follows after the files and goes back before them, so a crash in between can only make
// the next start heal what is healed already.
class InnerWorkspaces {
 public:
  // `healed` is a workspace that is a source of this run itself.
  InnerWorkspaces(Moving& moving, std::optional<std::string> healed)
      : moving_(moving), healed_(std::move(healed)) {}

  // Locks each one, so it must come before the project's files.
  void plan();
  // Windows cannot rename a folder that holds an open file.
  void unlock() { locked_.clear(); }

 private:
  commit::StateFolder& lock(const match::Path& workspace);
  void finish_interrupted(const std::string& workspace) const;
  void plan_alias_table(const std::string& holder) const;
  // One in which the run had a problem is left to find the move by itself.
  void follow();
  void follow_in(const match::Path& workspace);

  Moving& moving_;
  std::optional<std::string> healed_;
  std::map<std::string, commit::StateFolder> locked_;
  std::vector<std::string> to_follow_;
};

// Before an undo, with the project at `here`. Returns the folders, which stay locked.
std::vector<commit::StateFolder> take_back_memories(UserRuns& runs, const MoveIntent& intent,
                                                    const match::Path& here);

}  // namespace paths_align::run
