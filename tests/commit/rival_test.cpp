// Other writers, other runs, and state that cannot be trusted.
#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>

#include "commit/faulty_file_system.h"
#include "commit/journal.h"
#include "commit/state_folder.h"
#include "os/process.h"
#include "run/runs.h"
#include "support/failure.h"
#include "support/files.h"

namespace paths_align::test {
namespace {

class Rival : public testing::Test {
 protected:
  void SetUp() override {
    sandbox_.create(sandbox_.documents("photos"));
    ASSERT_TRUE(align(sandbox_.options()).ok());
    sandbox_.move_to("second");
    stale_ = sandbox_.user_files();
  }

  // Heals, with the application saving the step just before the first such call on it.
  Report heal_while_saving(Abilities abilities, std::string_view moment,
                           const std::string& content) {
    FaultyFileSystem fs(sandbox_, abilities);
    bool saved = false;
    fs.before_call = [&](std::string_view call, const std::string& path) {
      if (call == moment && path.ends_with("step_1.json") && !std::exchange(saved, true))
        sandbox_.write(kStep, content);
    };
    return run::align(fs, sandbox_.options());
  }

  void expect_newer_work_wins(Abilities abilities, std::string_view moment) {
    const std::string newer = "[" + stale_.at(kStep).content + "]";
    const Report report = heal_while_saving(abilities, moment, newer);
    ASSERT_EQ(report.problems.size(), 1U);
    EXPECT_EQ(report.problems[0].kind, "busy");
    EXPECT_EQ(report.files.size(), 2U);
    EXPECT_EQ(sandbox_.user_files().at(kStep).content, newer);
    EXPECT_TRUE(align(sandbox_.options()).ok());
    EXPECT_EQ(sandbox_.user_files().at(kStep).content,
              "[" + sandbox_.documents("photos").at(kStep).content + "]");
  }

  Sandbox sandbox_{false};
  Tree stale_;
};

TEST_F(Rival, ASaveAfterTheScanWins) {
  expect_newer_work_wins(Abilities::exchange, "open_unshared");
}

TEST_F(Rival, ASaveAfterTheScanWinsWithoutExchange) {
  expect_newer_work_wins(Abilities::neither, "open_unshared");
}

TEST_F(Rival, ASaveBetweenTheLastCheckAndTheExchangeWins) {
  if (os::is_windows()) GTEST_SKIP() << "Windows has no exchange";
  expect_newer_work_wins(Abilities::exchange, "exchange");
}

TEST_F(Rival, ASecondRunWaitsAndThenGivesUp) {
  const std::string state = sandbox_.root() + "/workspace/.paths_align";
  commit::StateFolder second(os::native_file_system(), state);
  {
    commit::StateFolder first(os::native_file_system(), state);
    first.lock({}, [] {});
    int waits = 0;
    EXPECT_THROW(second.lock(std::chrono::milliseconds(50), [&] { ++waits; }), Failure);
    EXPECT_GT(waits, 0);
  }
  EXPECT_NO_THROW(second.lock({}, [] {}));
}

TEST_F(Rival, CancellingBeforeTheJournalLeavesNothingBehind) {
  std::atomic<bool> cancel{false};
  Options options = sandbox_.options();
  options.cancel = &cancel;
  options.on_progress = [&](std::size_t done, std::size_t total) { cancel = done == total; };
  EXPECT_EQ(align(options).problems.at(0).kind, "interrupted");
  EXPECT_EQ(sandbox_.user_files(), stale_);
  EXPECT_FALSE(sandbox_.image().contains("workspace/.paths_align/runs/1"));
}

TEST_F(Rival, ALargeRunOnManyThreadsPassesFourBarriers) {
  for (int i = 0; i < 600; ++i) {
    sandbox_.write("workspace/step_" + std::to_string(i) + ".json", stale_.at(kStep).content);
  }
  const Tree before = sandbox_.user_files();
  Options options = sandbox_.options();
  options.jobs = 4;
  EXPECT_EQ(align(options).files.size(), 603U);
  EXPECT_EQ(undo(options).files.size(), 603U);
  EXPECT_EQ(sandbox_.user_files(), before);

  FaultyFileSystem fs(sandbox_, Abilities::exchange);
  EXPECT_EQ(run::align(fs, sandbox_.options()).files.size(), 603U);
  EXPECT_EQ(fs.flushes(), 4);
}

// The checksum is right, as it would be in a journal that was made to do harm.
TEST_F(Rival, AJournalThatReachesTooFarIsRefused) {
  ASSERT_TRUE(align(sandbox_.options()).ok());
  const std::string done = "workspace/.paths_align/runs/1.done";
  const commit::Journal honest = commit::read_journal(sandbox_.image().at(done).content);
  std::vector<std::string> keys{
      "../outside.json", "/outside.json", "agents/../../outside.json", "", "agents//a",
      ".git/config",     "SECRET.json",   ".paths_align/memory.json"};
  if (os::is_windows()) {
    keys.insert(keys.end(), {"..\\outside.json", "C:/outside.json", "plan.json:stream"});
  } else {
    os::FileSystem& fs = os::native_file_system();
    fs.create_link(sandbox_.root() + "/workspace/door", sandbox_.root(),
                   fs.status(sandbox_.root()));
    keys.emplace_back("door/outside.json");
  }
  sandbox_.write("outside.json", sandbox_.user_files().at(kStep).content);
  const Tree healed = sandbox_.image();

  for (const std::string& key : keys) {
    for (const char* phase : {"done", "pending", "undoing"}) {
      SCOPED_TRACE(key + " " + phase);
      commit::Journal journal = honest;
      journal.operations.at(0).file =
          key.starts_with('/') ? plan::FileRef{1, key.substr(1)} : plan::FileRef{0, key};
      Tree image = healed;
      image.erase(done);
      image[std::string("workspace/.paths_align/runs/1.") + phase].content = to_text(journal);
      sandbox_.restore(image);
      const Report report = undo(sandbox_.options());
      ASSERT_EQ(report.problems.size(), 1U);
      EXPECT_EQ(report.problems[0].kind, "state");
      EXPECT_EQ(sandbox_.image(), image);
    }
  }
}

TEST(OwnProcess, ADatabaseThatItHasOpenIsLeftUnopened) {
  if (os::is_windows()) GTEST_SKIP() << "on Windows each handle has its own locks";
  Sandbox sandbox(true);
  sandbox.create(sandbox.documents("photos"));
  sandbox.move_to("second");
  std::ifstream held(join(sandbox.root(), kDatabase));
  FaultyFileSystem fs(sandbox, Abilities::exchange);
  fs.before_call = [](std::string_view call, const std::string& path) {
    EXPECT_FALSE(call == "open" && path.ends_with(".db"));
  };
  EXPECT_EQ(run::align(fs, sandbox.options()).problems.at(0).kind, "busy");
  held.close();
  EXPECT_EQ(align(sandbox.options()).files.at(0).path, "app.db");
}

TEST(Journal, KeepsAnyFileNameAndNoticesAnyDamage) {
  commit::Journal journal{.intent = "{}", .memory_after = "a\nb"};
  journal.places.add("a\tplace", "/b");
  journal.operations.push_back(
      {.file = {0, "a\tb\nend 1\n%41\xff/对.json"}, .after = {~Hash()}, .modified_before = -1});
  const std::string text = to_text(journal);
  const commit::Journal read = commit::read_journal(text);
  EXPECT_EQ(read.operations.at(0).file, journal.operations[0].file);
  EXPECT_EQ(read.operations.at(0).after.hash, ~Hash());
  EXPECT_EQ(to_text(read), text);
  EXPECT_EQ(read.memory_after, "a\nb");
  for (std::size_t at = 0; at < text.size(); ++at) {
    std::string flipped = text;
    flipped[at] = static_cast<char>(flipped[at] ^ 2);
    EXPECT_THROW(commit::read_journal(flipped), std::invalid_argument) << at;
    EXPECT_THROW(commit::read_journal(text.substr(0, at)), std::invalid_argument) << at;
  }
}

}  // namespace
}  // namespace paths_align::test
