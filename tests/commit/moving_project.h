#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <memory>
#include <set>
#include <string>

#include "commit/faulty_file_system.h"
#include "throwaway_user.h"

namespace paths_align::test {

bool only_reads(std::string_view call);

struct Machine {
  Abilities abilities = Abilities::exchange;
  bool has_two_disks = false;  // the project on one, and the home folder on the other
};

// A project that is to move from usb/old to usb/work/new. It has text files, a link and a
// workspace. Claude Code has sessions, memory and settings for both places, which must merge.
class MovingProject : public testing::TestWithParam<Machine> {
 protected:
  using Command = std::function<Report(os::FileSystem&)>;
  using Hook = std::function<void(std::string_view call, const std::string& path)>;

  void SetUp() override;

  Report run(
      const Command& command, const Hook& before_call = [](auto, auto&) {}) const;
  // Stops the command for good at the first such call on a path with this ending.
  void kill(const Command& command, std::string_view call, std::string_view ending) const;
  void move_by_hand() const;
  // What the disk may hold after a power cut at any call of the command, which runs to its end.
  std::set<Tree> power_cuts(
      const Command& command, const Hook& before_call = [](auto, auto&) {}) const;

  // Folders too, so that an empty one, a lock or a staging folder would show.
  Tree all_but_state() const;
  // Under either name, each file is there exactly once, with its old or its new content.
  testing::AssertionResult are_files_whole() const;
  // The command ends exact, and leaves the project's next start nothing to do or to say.
  testing::AssertionResult finishes(const Command& command) const;
  testing::AssertionResult is_undone_in_one_step() const;

  Sandbox sandbox_{false};
  const std::string old_ = sandbox_.root() + "/usb/old";
  const std::string new_ = sandbox_.root() + "/usb/work/new";
  const Command move_ = migration(true);
  const Command repair_ = migration(false);
  const Command undo_ = undoing();
  Tree start_;   // with the tool's state
  Tree before_;  // without
  Tree after_;

 private:
  Command migration(bool renames) const;
  Command undoing() const;
  std::unique_ptr<FaultyFileSystem> disks() const;
  Tree files(bool has_moved) const;

  // The simulator knows the tool's own files by the name .paths_align.
  ThrowawayUser user_{sandbox_.root() + "/home", sandbox_.root() + "/home/.paths_align"};
};

}  // namespace paths_align::test
