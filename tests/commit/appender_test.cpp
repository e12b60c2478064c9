// Another program adds to a log or a database at the worst moment.
#include <gtest/gtest.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "commit/faulty_file_system.h"
#include "commit/outcomes.h"
#include "os/process.h"
#include "run/runs.h"
#include "support/files.h"

namespace paths_align::test {
namespace {

class Appender : public testing::Test {
 protected:
  void SetUp() override {
    sandbox_.create(sandbox_.documents("photos"));
    ASSERT_TRUE(is_ok(align(sandbox_.options())));
    sandbox_.move_to("second");
    stale_ = log();
    healed_ = sandbox_.documents("photos").at(kLog).content;
  }

  std::string log() const { return sandbox_.user_files().at(kLog).content; }

  // The one file in the state folder that has this content.
  std::string kept(const std::string& content) const {
    for (const auto& [path, item] : sandbox_.image()) {
      if (item.content == content && path.starts_with("workspace/.paths_align/")) return path;
    }
    throw std::runtime_error("no kept file holds " + content);
  }

  Sandbox sandbox_{true};
  std::string stale_;
  std::string healed_;
};

TEST_F(Appender, ALineThatReachesTheNewFileBeforeItIsSwappedBackIsPutBack) {
  if (os::is_windows()) GTEST_SKIP() << "Windows has no exchange";
  FaultyFileSystem fs(sandbox_, Abilities::exchange);
  int exchanges = 0;
  fs.before_call = [&](std::string_view call, const std::string& path) {
    if (call != "exchange" || !path.ends_with("log.jsonl")) return;
    if (++exchanges == 2) return sandbox_.append(kLog, "\"second\"\n");
    // The run keeps writers off the original, so another file takes its name instead.
    sandbox_.write(kLog, stale_ + "\"first\"\n");
  };
  const Report report = run::align(fs, sandbox_.options());
  EXPECT_EQ(report.problems.at(0).kind, "busy");
  EXPECT_EQ(log(), stale_ + "\"first\"\n\"second\"\n");
  EXPECT_TRUE(is_ok(align(sandbox_.options())));
  EXPECT_EQ(log(), healed_ + "\"first\"\n\"second\"\n");
}

TEST_F(Appender, ALineThatReachesTheOriginalAsItIsRenamedOverIsPutBack) {
  FaultyFileSystem fs(sandbox_, Abilities::hard_links);
  fs.before_call = [&](std::string_view call, const std::string& path) {
    if (call == "rename" && path.ends_with("log.jsonl")) sandbox_.append(kLog, "\"late\"\n");
  };
  const Report report = run::align(fs, sandbox_.options());
  EXPECT_EQ(std::ranges::count(report.warnings, "busy", &Report::Problem::kind), 1);
  EXPECT_EQ(log(), healed_ + "\"late\"\n");
}

TEST_F(Appender, ALineThatReachesTheDisplacedFileLaterIsPutBackBeforeThatIsDeleted) {
  ASSERT_TRUE(is_ok(align(sandbox_.options())));
  sandbox_.append(kept(stale_), "\"late\"\n");
  const Tree image = sandbox_.image();
  EXPECT_TRUE(is_ok(prune(sandbox_.options())));
  EXPECT_EQ(log(), healed_ + "\"late\"\n");

  sandbox_.restore(image);
  EXPECT_TRUE(is_ok(undo(sandbox_.options())));
  EXPECT_EQ(log(), stale_ + "\"late\"\n");

  sandbox_.restore(image);
  EXPECT_TRUE(
      is_ok(migrate(sandbox_.sibling("photos"), sandbox_.sibling("x"), sandbox_.options())));
  EXPECT_EQ(log(), sandbox_.documents("x").at(kLog).content + "\"late\"\n");
}

TEST_F(Appender, AnyOtherChangeToTheDisplacedFileIsSetAsideAndNamed) {
  ASSERT_TRUE(is_ok(align(sandbox_.options())));
  sandbox_.write(kept(stale_), "saved anew");
  const Report report = prune(sandbox_.options());
  EXPECT_EQ(kept("saved anew"), "workspace/.paths_align/rescued/1-log.jsonl");
  EXPECT_NE(report.problems.at(0).message.find("1-log.jsonl"), std::string::npos);
  EXPECT_EQ(log(), healed_);
}

TEST_F(Appender, AfterACrashAnAppendAndARecoveryUndoRestoresTheLog) {
  FaultyFileSystem fs(sandbox_, Abilities::exchange);
  bool is_dead = false;
  fs.before_call = [&](std::string_view call, const std::string& path) {
    is_dead = is_dead || (call == "open_unshared" && path.ends_with("dialogue.json"));
    if (is_dead) throw std::runtime_error("killed");
  };
  ASSERT_FALSE(run::align(fs, sandbox_.options()).ok());
  ASSERT_EQ(log(), healed_);
  sandbox_.append(kLog, stale_);  // with old paths, so the recovery rewrites the log again
  EXPECT_TRUE(is_ok(align(sandbox_.options())));
  EXPECT_EQ(log(), healed_ + healed_);
  sandbox_.append(kLog, "3\n");
  EXPECT_TRUE(is_ok(undo(sandbox_.options())));
  EXPECT_EQ(log(), stale_ + stale_ + "3\n");
}

TEST_F(Appender, ARowThatChangesBetweenPlanAndCommitIsNotCalledRewritten) {
  const std::string row = sandbox_.sql("SELECT v FROM t");
  FaultyFileSystem fs(sandbox_, Abilities::exchange);
  bool has_written = false;
  fs.before_call = [&](std::string_view call, const std::string& path) {
    if (call != "rename" || !path.ends_with(".pending") || std::exchange(has_written, true)) return;
    sandbox_.sql("UPDATE t SET v = '[' || v || ']'");
  };
  const Report report = run::align(fs, sandbox_.options());
  ASSERT_EQ(report.problems.size(), 1U);
  EXPECT_EQ(report.problems[0].path, "app.db");
  EXPECT_EQ(std::ranges::count(report.files, "app.db", &Report::File::path), 0);
  EXPECT_EQ(sandbox_.sql("SELECT v FROM t"), "[" + row + "]");
  EXPECT_TRUE(is_ok(align(sandbox_.options())));
  EXPECT_EQ(sandbox_.sql("SELECT v FROM t"),
            "[" + sandbox_.documents("photos").at(kDatabase).content + "]");
}

}  // namespace
}  // namespace paths_align::test
