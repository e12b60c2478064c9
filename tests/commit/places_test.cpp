// One run that edits files on two disks, renames one folder and merges another.
#include <gtest/gtest.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "commit/faulty_file_system.h"
#include "commit/kept_runs.h"
#include "commit/outcomes.h"
#include "run/ledger.h"
#include "support/failure.h"
#include "support/files.h"

namespace paths_align::test {
namespace {

constexpr plan::Group kApplication = 1;

Tree files_before_move() {
  return {{"home/app/settings.json", {.content = R"({"at": "/p/old"})"}},
          {"home/app/old/a.jsonl", {.content = "\"/p/old/a\"\n"}},
          {"home/app/old/memory/notes.md", {.content = "from old"}},
          {"home/app/new/memory/notes.md", {.content = "from new"}},
          {"usb/old/tools.json", {.content = R"(["/p/old/bin"])"}}};
}

Tree files_after_move() {
  return {{"home/app/settings.json", {.content = R"({"at": "/p/newer"})"}},
          {"home/app/new/a.jsonl", {.content = "\"/p/newer/a\"\n"}},
          {"home/app/new/memory/notes-2.md", {.content = "from old"}},
          {"home/app/new/memory/notes.md", {.content = "from new"}},
          {"usb/work/new/tools.json", {.content = R"(["/p/newer/bin"])"}}};
}

// The least that a command has to do with a planner and a ledger.
class Mover {
 public:
  Mover(os::FileSystem& fs, const Sandbox& sandbox) : fs_(fs), root_(sandbox.root()) {}

  Report move() {
    return with_ledger([&](const run::Ledger& ledger, bool) { plan_and_commit(ledger); });
  }

  Report undo() {
    return with_ledger([&](const run::Ledger& ledger, bool has_recovered) {
      const auto runs = ledger.context.state.runs(commit::Phase::done);
      if (runs.empty() || has_recovered) return;
      ledger.undo(runs.back(), commit::read_run(ledger.context, runs.back(), commit::Phase::done),
                  {});
    });
  }

  Report recover() {
    return with_ledger([](const run::Ledger&, bool) {});
  }

  Report prune() {
    return with_ledger([](const run::Ledger& ledger, bool) { ledger.prune(); }, false);
  }

 private:
  Report with_ledger(const std::function<void(const run::Ledger&, bool)>& body,
                     bool recovers = true) {
    Report report;
    try {
      commit::StateFolder state(fs_, root_ + "/home/.paths_align", "");
      state.lock({}, [] {});
      state.remove_abandoned(1);
      const Options options;
      const run::Ledger ledger{
          {fs_, state, 1, report},
          options,
          false,
          [](const plan::Places&, const plan::FileRef& file) { return file.relative; }};
      const bool has_recovered = recovers && state.is_interrupted();
      while (recovers && state.is_interrupted()) {
        const commit::RunNumber run = state.runs(commit::Phase::pending).back();
        ledger.roll_forward(run, commit::read_run(ledger.context, run, commit::Phase::pending));
      }
      body(ledger, has_recovered);
    } catch (const Failure& failure) {
      report.problems.push_back(failure.problem());
    } catch (const std::runtime_error& error) {
      report.problems.push_back({"", "io", error.what()});
    }
    return report;
  }

  void plan_and_commit(const run::Ledger& ledger) {
    commit::Transaction transaction(ledger.context);
    plan::Places& places = transaction.journal().places;
    const plan::PlaceId app = places.add("app", root_ + "/home/app");
    const bool has_moved = fs_.status(root_ + "/usb/old").type == os::FileType::missing;
    const plan::PlaceId project =
        places.add("project", root_ + (has_moved ? "/usb/work/new" : "/usb/old"));
    const plan::PlaceId disk = places.add("disk", root_ + "/usb");
    const match::Matcher rules(
        {{{*match::Path::parse("/p/old"), *match::Path::parse("/p/newer")}}});
    plan::Planner planner(transaction.planning(false, [] {}));
    const plan::PolicyId policy = planner.add_policy({});
    for (const plan::FileRef& file :
         {plan::FileRef{app, "settings.json"}, {app, "old/a.jsonl"}, {project, "tools.json"}}) {
      const plan::Group group = file.place == app ? kApplication : 0;
      const plan::Planned planned =
          planner.plan_file({.file = file, .matcher = &rules, .policy = policy, .group = group});
      if (!planned.outcome.problems.empty()) throw std::runtime_error("not planned");
    }
    if (fs_.status(root_ + "/home/app/old").type != os::FileType::missing) {
      planner.move(kApplication, {app, "old"}, {app, "new"});
    }
    if (!has_moved) planner.move(0, {disk, "old"}, {disk, "work/new"});
    if (!planner.plan_moves().obstacles.empty()) throw std::runtime_error("not planned");
    if (planner.operations().empty()) return;
    transaction.publish(planner.take_operations());
    ledger.report_setbacks(places, transaction.apply());
    ledger.report_applied(transaction);
    ledger.report_setbacks(places, transaction.finish(""));
  }

  os::FileSystem& fs_;
  std::string root_;
};

class TwoDisks : public testing::TestWithParam<Abilities> {
 protected:
  void SetUp() override {
    sandbox_.create(files_before_move());
    start_ = sandbox_.image();
  }

  std::unique_ptr<FaultyFileSystem> disks() const {
    auto fs = std::make_unique<FaultyFileSystem>(sandbox_, GetParam());
    fs->second_disk = "usb";
    return fs;
  }
  Report move() const { return Mover(*disks(), sandbox_).move(); }
  Report undo() const { return Mover(*disks(), sandbox_).undo(); }

  // Folders too, so that an empty one or a staging folder would show.
  Tree all_but_state() const {
    Tree tree = sandbox_.image();
    std::erase_if(tree,
                  [](const auto& item) { return item.first.starts_with("home/.paths_align"); });
    return tree;
  }

  // Under either name, each file is there exactly once, with its old or its new content.
  testing::AssertionResult are_files_whole() const {
    std::multiset<std::string> contents;
    for (const auto& item : sandbox_.user_files()) {
      std::string content = item.second.content;
      if (const auto at = content.find("/p/newer"); at != std::string::npos)
        content.replace(at, 8, "/p/old");
      contents.insert(content);
    }
    std::multiset<std::string> wanted;
    for (const auto& item : files_before_move()) wanted.insert(item.second.content);
    if (contents == wanted) return testing::AssertionSuccess();
    return testing::AssertionFailure() << testing::PrintToString(contents);
  }

  std::set<Tree> crash_images(Report (Mover::*deed)()) const {
    const auto fs = disks();
    std::set<Tree> images;
    fs->before_call = [&](auto, auto&) { images.merge(fs->crash_images()); };
    Mover mover(*fs, sandbox_);
    EXPECT_TRUE(is_ok((mover.*deed)()));
    const Tree result = sandbox_.user_files();
    for (const Tree& image : fs->crash_images()) {
      sandbox_.restore(image);
      EXPECT_TRUE(is_exactly(sandbox_.user_files(), result)) << "after success";
    }
    return images;
  }

  void kill_before(std::string_view moment, std::string_view name) const {
    const auto fs = disks();
    bool is_dead = false;
    fs->before_call = [&](std::string_view call, const std::string& path) {
      is_dead = is_dead || (call == moment && path.ends_with(name));
      if (is_dead) throw std::runtime_error("killed");
    };
    ASSERT_FALSE(Mover(*fs, sandbox_).move().ok());
  }

  Sandbox sandbox_{false};
  Tree start_;
};

TEST_P(TwoDisks, APowerCutAtAnyCallIsFinishedAndUndoneExactly) {
  ASSERT_TRUE(is_ok(move()));
  ASSERT_TRUE(is_exactly(sandbox_.user_files(), files_after_move()));
  const Tree moved = all_but_state();
  sandbox_.restore(start_);
  const std::set<Tree> images = crash_images(&Mover::move);
  EXPECT_GT(images.size(), 50U);
  for (const Tree& image : images) {
    sandbox_.restore(image);
    ASSERT_TRUE(are_files_whole());
    ASSERT_TRUE(is_ok(move()));
    ASSERT_TRUE(is_exactly(all_but_state(), moved));
    ASSERT_TRUE(is_ok(undo()));
    ASSERT_TRUE(is_exactly(all_but_state(), start_));
  }
}

TEST_P(TwoDisks, APowerCutAtAnyCallOfTheUndoIsFinished) {
  ASSERT_TRUE(is_ok(move()));
  for (const Tree& image : crash_images(&Mover::undo)) {
    sandbox_.restore(image);
    ASSERT_TRUE(are_files_whole());
    ASSERT_TRUE(is_ok(undo()));
    ASSERT_TRUE(is_exactly(all_but_state(), start_));
  }
}

TEST_P(TwoDisks, AFailureOfAnyCallLosesNothing) {
  bool reached = true;
  for (int n = 0; reached; ++n) {
    sandbox_.restore(start_);
    const auto fs = disks();
    int calls = 0;
    std::string failed;
    fs->before_call = [&](std::string_view call, const std::string& path) {
      if (calls++ != n) return;
      failed = std::string(call) + " " + path;
      throw os::Error(os::Cause::other, call, path, "Input/output error");
    };
    const Report report = Mover(*fs, sandbox_).move();
    reached = !failed.empty();
    SCOPED_TRACE(failed);
    ASSERT_TRUE(reached || n > 100);
    ASSERT_TRUE(are_files_whole());
    if (report.ok()) {
      ASSERT_TRUE(is_exactly(sandbox_.user_files(), files_after_move()));
    }
    ASSERT_TRUE(is_ok(move()));
    ASSERT_TRUE(is_exactly(sandbox_.user_files(), files_after_move()));
    for (int runs = 0; runs < 2; ++runs) ASSERT_TRUE(is_ok(undo()));
    ASSERT_TRUE(is_exactly(all_but_state(), start_));
  }
}

INSTANTIATE_TEST_SUITE_P(Every, TwoDisks, testing::Values(Abilities::exchange, Abilities::neither));

class TwoDisksOnce : public TwoDisks {};

TEST_P(TwoDisksOnce, AMissingDiskLeavesTheRunPending) {
  kill_before("open_unshared", "tools.json");
  Tree unplugged = sandbox_.image();
  const Tree plugged = unplugged;
  std::erase_if(unplugged, [](const auto& item) { return item.first.starts_with("usb/"); });
  sandbox_.restore(unplugged);
  const Report report = move();
  EXPECT_EQ(report.problems.at(0).kind, "interrupted");
  EXPECT_NE(report.problems[0].message.find("Connect that disk"), std::string::npos);
  EXPECT_EQ(sandbox_.image(), unplugged);

  EXPECT_TRUE(is_ok(Mover(*disks(), sandbox_).prune()));
  EXPECT_FALSE(sandbox_.image().contains("home/.paths_align/runs/1.pending"));

  sandbox_.restore(plugged);
  EXPECT_TRUE(is_ok(move()));
  EXPECT_TRUE(is_exactly(sandbox_.user_files(), files_after_move()));
}

TEST_P(TwoDisksOnce, AGroupWithASetbackIsTakenBackWholeAlsoThroughAPowerCut) {
  kill_before("open_unshared", "tools.json");
  sandbox_.write("home/app/new/a.jsonl", "in the way");
  const auto fs = disks();
  std::set<Tree> images;
  fs->before_call = [&](auto, auto&) { images.merge(fs->crash_images()); };
  EXPECT_EQ(Mover(*fs, sandbox_).recover().problems.size(), 1U);

  Tree wanted = files_before_move();
  wanted["home/app/new/a.jsonl"].content = "in the way";
  wanted.erase("usb/old/tools.json");
  wanted["usb/work/new/tools.json"] = files_after_move().at("usb/work/new/tools.json");
  EXPECT_TRUE(is_exactly(sandbox_.user_files(), wanted));
  for (const Tree& image : images) {
    sandbox_.restore(image);
    Mover(*disks(), sandbox_).recover();
    ASSERT_TRUE(is_exactly(sandbox_.user_files(), wanted));
  }
}

TEST_P(TwoDisksOnce, AnUndoThatFindsTheOldNameTakenCanBeRepeated) {
  ASSERT_TRUE(is_ok(move()));
  sandbox_.write("usb/old", "in the way");
  EXPECT_EQ(undo().problems.at(0).kind, "io");
  os::native_file_system().remove(sandbox_.root() + "/usb/old");
  EXPECT_TRUE(is_ok(undo()));
  EXPECT_TRUE(is_exactly(all_but_state(), start_));
}

INSTANTIATE_TEST_SUITE_P(With, TwoDisksOnce, testing::Values(Abilities::exchange));

}  // namespace
}  // namespace paths_align::test
