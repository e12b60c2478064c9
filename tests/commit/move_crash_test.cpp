// The real `--all --move`, its recovery and its undo, with a power cut or a failure at every call.
#include <gtest/gtest.h>

#include <algorithm>

#include "commit/moving_project.h"
#include "commit/outcomes.h"
#include "entry_points.h"

namespace paths_align::test {
namespace {

std::string name_of_machine(const testing::TestParamInfo<Machine>& info) {
  return std::string(info.param.has_two_disks ? "TwoDisks" : "OneDisk") +
         (info.param.abilities == Abilities::exchange ? "" : "WithoutLinks");
}

class Move : public MovingProject {
 protected:
  // Calls `check` after each run in which one call has failed, and at last after one in which none.
  void fail_every_call(const Command& command, const std::function<void(const Report&)>& check) {
    const Tree start = sandbox_.image();
    bool is_reached = true;
    for (int n = 0; is_reached && !HasFailure(); ++n) {
      sandbox_.restore(start);
      int calls = 0;
      std::string failed;
      std::set<std::string> asked;
      const Report report = run(command, [&](std::string_view call, const std::string& path) {
        // Most calls only ask again what a path is. Failing each would take minutes.
        if (only_reads(call) && !asked.insert(std::string(call) + path).second) return;
        if (calls++ != n) return;
        failed = std::string(call) + " " + path;
        throw os::Error(os::Cause::other, call, path, "Input/output error");
      });
      is_reached = !failed.empty();
      SCOPED_TRACE("call " + std::to_string(n) + ": " + failed);
      ASSERT_TRUE(is_reached || n > 100);
      ASSERT_TRUE(are_files_whole());
      check(report);
    }
  }

  // An undo that had come to its end has no run left to find, nor a project at NEW.
  testing::AssertionResult finishes_undo() const {
    const Report report = run(undo_);
    Tree tree = all_but_state();
    std::erase_if(tree, [](const auto& item) {  // it waits for the next run that reads settings
      return item.first.starts_with("home/.claude.json.lock");
    });
    if (auto exact = is_exactly(tree, before_); !exact) return exact << " " << to_json(report);
    const Report history = run([](auto& fs) { return all::history(fs); });
    if (history.ok() && history.history.value().empty()) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "undone, yet the history is " << to_json(history);
  }
};

TEST_P(Move, APowerCutAtAnyCallIsFinishedAndUndoneExactly) {
  const std::set<Tree> images = power_cuts(move_);
  ASSERT_TRUE(is_exactly(all_but_state(), after_));
  EXPECT_GT(images.size(), 50U);
  for (const Tree& image : images) {
    sandbox_.restore(image);
    ASSERT_TRUE(are_files_whole());
    ASSERT_TRUE(finishes(move_));
    ASSERT_TRUE(is_undone_in_one_step());
  }
}

TEST_P(Move, APowerCutAtAnyCallOfTheUndoIsFinished) {
  ASSERT_TRUE(finishes(move_));
  for (const Tree& image : power_cuts(undo_)) {
    sandbox_.restore(image);
    ASSERT_TRUE(are_files_whole());
    ASSERT_TRUE(finishes_undo());
  }
}

INSTANTIATE_TEST_SUITE_P(Every, Move,
                         testing::Values(Machine{Abilities::exchange, false},
                                         Machine{Abilities::neither, true}),
                         name_of_machine);

class MoveWithExchange : public Move {
 protected:
  // The last of Claude Code's operations cannot be done, when its files have been replaced.
  static void refuse_session(std::string_view call, const std::string& path) {
    if (call == "rename_unless_taken" && path.ends_with("-new/one.jsonl"))
      throw os::Error(os::Cause::denied, call, path, "Permission denied");
  }
};

TEST_P(MoveWithExchange, APowerCutAtAnyCallOfTheRecoveryIsFinishedAndUndoneExactly) {
  kill(move_, "exchange", "notes.txt");
  for (const Tree& image : power_cuts(move_)) {
    sandbox_.restore(image);
    ASSERT_TRUE(are_files_whole());
    ASSERT_TRUE(finishes(move_));
    ASSERT_TRUE(is_undone_in_one_step());
  }
}

TEST_P(MoveWithExchange, APowerCutAtAnyCallIsFinishedAfterAMoveByHand) {
  for (const Tree& image : power_cuts(move_)) {
    sandbox_.restore(image);
    if (image.contains("usb/old")) move_by_hand();
    ASSERT_TRUE(finishes(repair_));
  }
}

TEST_P(MoveWithExchange, AFailureOfAnyCallOfTheRecoveryIsFinishedAndUndoneExactly) {
  kill(move_, "exchange", "notes.txt");
  fail_every_call(move_, [&](const Report&) {
    ASSERT_TRUE(finishes(move_));
    ASSERT_TRUE(is_undone_in_one_step());
  });
}

TEST_P(MoveWithExchange, AFailureOfAnyCallOfTheUndoIsFinished) {
  ASSERT_TRUE(finishes(move_));
  fail_every_call(undo_, [&](const Report&) { ASSERT_TRUE(finishes_undo()); });
}

TEST_P(MoveWithExchange, AMoveWithASetbackIsTakenBackWholeAlsoThroughAPowerCut) {
  const std::set<Tree> images = power_cuts(move_, refuse_session);
  ASSERT_TRUE(is_exactly(all_but_state(), before_));
  for (const Tree& image : images) {
    sandbox_.restore(image);
    ASSERT_FALSE(run(move_, refuse_session).ok());
    ASSERT_TRUE(is_exactly(all_but_state(), before_));
  }
  EXPECT_TRUE(finishes(move_));
}

TEST_P(MoveWithExchange, AnApplicationWithASetbackIsTakenBackWholeAlsoThroughAPowerCut) {
  Tree wanted;
  for (const auto& item : before_) {
    if (item.first.starts_with("home")) wanted.insert(item);
  }
  for (const auto& item : after_) {
    if (item.first.starts_with("usb")) wanted.insert(item);
  }
  move_by_hand();
  const std::set<Tree> images = power_cuts(repair_, refuse_session);
  ASSERT_TRUE(is_exactly(all_but_state(), wanted));
  for (const Tree& image : images) {
    sandbox_.restore(image);
    ASSERT_FALSE(run(repair_, refuse_session).ok());
    ASSERT_TRUE(is_exactly(all_but_state(), wanted));
  }
  EXPECT_TRUE(finishes(repair_));
}

INSTANTIATE_TEST_SUITE_P(Every, MoveWithExchange,
                         testing::Values(Machine{Abilities::exchange, true}), name_of_machine);

class FailingMove : public Move {};

TEST_P(FailingMove, AFailureOfAnyCallIsFinishedAndUndoneExactly) {
  fail_every_call(move_, [&](const Report& report) {
    if (report.ok() && report.warnings.empty()) {
      Tree tree = sandbox_.user_files();
      tree.erase("home/.claude.json.lock.paths_align");
      Tree wanted = after_;
      std::erase_if(wanted,
                    [](const auto& item) { return item.second.type == os::FileType::directory; });
      ASSERT_TRUE(is_exactly(tree, wanted)) << "though the run says that all is well";
    }
    ASSERT_TRUE(finishes(move_));
    ASSERT_TRUE(is_undone_in_one_step());
  });
}

INSTANTIATE_TEST_SUITE_P(Every, FailingMove, testing::Values(Machine{Abilities::neither, true}),
                         name_of_machine);

class MoveOnce : public Move {};

TEST_P(MoveOnce, AMissingDiskLeavesTheRunPending) {
  kill(move_, "exchange", "notes.txt");
  const Tree plugged = sandbox_.image();
  Tree unplugged = plugged;
  std::erase_if(unplugged, [](const auto& item) { return item.first.starts_with("usb/"); });
  sandbox_.restore(unplugged);
  const Report report = run(move_);
  ASSERT_FALSE(report.ok());
  EXPECT_NE(report.problems[0].message.find("disk"), std::string::npos) << to_json(report);

  Tree plugged_again = sandbox_.image();
  for (const auto& item : plugged) {
    if (item.first.starts_with("usb/")) plugged_again.insert(item);
  }
  sandbox_.restore(plugged_again);
  EXPECT_TRUE(finishes(move_));
  EXPECT_TRUE(is_undone_in_one_step());
}

TEST_P(MoveOnce, PruneGivesUpARunWhoseDiskIsMissing) {
  kill(move_, "exchange", "notes.txt");
  Tree unplugged = sandbox_.image();
  std::erase_if(unplugged, [](const auto& item) { return item.first.starts_with("usb/"); });
  sandbox_.restore(unplugged);
  EXPECT_TRUE(is_ok(run([](auto& fs) { return all::prune(fs); })));
  EXPECT_TRUE(std::ranges::none_of(
      sandbox_.image(), [](const auto& item) { return item.first.ends_with(".pending"); }));
}

TEST_P(MoveOnce, AnUndoThatFindsTheOldNameTakenCanBeRepeated) {
  ASSERT_TRUE(finishes(move_));
  sandbox_.write("usb/old", "in the way");
  EXPECT_FALSE(run(undo_).ok());
  os::native_file_system().remove(old_);
  EXPECT_TRUE(is_exactly(all_but_state(), after_));
  EXPECT_TRUE(is_undone_in_one_step());
}

INSTANTIATE_TEST_SUITE_P(On, MoveOnce, testing::Values(Machine{Abilities::exchange, true}),
                         name_of_machine);

}  // namespace
}  // namespace paths_align::test
