#include <gtest/gtest.h>

#include <random>

#include "commit/sandbox.h"
#include "plan/planner.h"
#include "plan/reverse_edits.h"
#include "support/files.h"

namespace paths_align::test {
namespace {

TEST(ReverseEdits, TurnAnyNewContentBackInPiecesOfAnySize) {
  const Sandbox sandbox(false);
  std::mt19937 random(7);
  const auto text = [&](std::size_t longest) {
    std::string bytes(random() % (longest + 1), '\0');
    for (char& byte : bytes) byte = "ab\n\xe5\xaf"[random() % 5];
    return bytes;
  };
  for (int round = 0; round < 100; ++round) {
    std::string before;
    std::string after;
    plan::ReverseEditWriter writer;
    for (auto edits = random() % 400; edits > 0; --edits) {
      const std::string kept = text(random() % 20 == 0 ? 300 : 3);
      const std::string old_text = text(random() % 50 == 0 ? 2000 : 5);
      const std::string new_text = text(5);
      writer.keep(kept.size());
      writer.replace(old_text, new_text);
      before += kept + old_text;
      after += kept + new_text;
    }
    const std::string appended = text(5);
    after += appended;
    sandbox.write("edits", writer.bytes());

    std::string reverted;
    std::vector<store::Change> changes;
    plan::Reverter reverter(
        os::native_file_system().open(sandbox.root() + "/edits"),
        [&](std::string_view piece) { reverted += piece; }, round % 4 == 0 ? &changes : nullptr);
    for (std::string_view rest = after; !rest.empty();) {
      const std::string_view piece = rest.substr(0, random() % 40);
      reverter.feed(piece);
      rest.remove_prefix(piece.size());
    }
    reverter.finish();
    ASSERT_EQ(reverted, before + appended) << round;
  }
}

class Moving : public testing::Test {
 protected:
  // What is planned for these moves among these files, each as "STEP FROM > TO".
  std::vector<std::string> plan_for(const std::vector<std::string>& files,
                                    const std::vector<std::pair<std::string, std::string>>& moves) {
    Tree tree;
    for (const std::string& file : files) tree[file];
    sandbox_.create(tree);
    plan::Places places;
    places.add("here", sandbox_.root());
    plan::Planner planner({os::native_file_system(), places, sandbox_.root(), nullptr});
    for (const auto& [from, to] : moves) planner.move(1, {0, from}, {0, to});
    std::vector<std::string> lines;
    for (const auto& obstacle : planner.plan_moves().obstacles)
      lines.push_back("no " + obstacle.file.relative);
    for (const plan::Operation& o : planner.take_operations()) {
      const std::string what = o.action == plan::Action::rename        ? " > " + o.to.relative
                               : o.action == plan::Action::make_folder ? " made"
                                                                       : " removed";
      lines.push_back(std::to_string(o.step) + " " + o.file.relative + what);
    }
    return lines;
  }

  using Lines = std::vector<std::string>;
  Sandbox sandbox_{false};
};

TEST_F(Moving, AFolderMakesWayBeforeAnotherTakesItsName) {
  EXPECT_EQ(plan_for({"a/1", "b/2"}, {{"a", "b"}, {"b", "c/d"}}),
            (Lines{"1 c made", "2 b > c/d", "3 a > b"}));
}

TEST_F(Moving, AMergeKeepsBothFilesOfOneName) {
  EXPECT_EQ(plan_for({"a/x.tar.gz", "a/y", "b/x.tar.gz", "b/x-2.tar.gz"}, {{"a", "b"}}),
            (Lines{"1 a/x.tar.gz > b/x-3.tar.gz", "1 a/y > b/y", "2 a removed"}));
}

TEST_F(Moving, TwoFoldersMergeIntoOneThatIsNotThereYet) {
  EXPECT_EQ(plan_for({"a/x", "b/x"}, {{"a", "c"}, {"b", "c"}}),
            (Lines{"1 a > c", "2 b/x > c/x-2", "3 b removed"}));
}

TEST_F(Moving, WhatMovesInsideAFolderGoesBeforeTheFolder) {
  EXPECT_EQ(plan_for({"a/x"}, {{"a", "b"}, {"a/x", "a/y"}}), (Lines{"1 a/x > a/y", "2 a > b"}));
}

TEST_F(Moving, AnObstacleStopsItsWholeGroup) {
  EXPECT_EQ(plan_for({"a/x", "b/x", "file"}, {{"a", "c"}, {"b", "file"}}), (Lines{"no b"}));
  EXPECT_EQ(plan_for({"a/x"}, {{"a", "a/b"}}), (Lines{"no a"}));
  EXPECT_EQ(plan_for({"a/x"}, {{"gone", "b"}}), (Lines{"no gone"}));
}

}  // namespace
}  // namespace paths_align::test
