// For every call that a run makes to the OS: what if that call fails, or the power goes just then?
#include <gtest/gtest.h>

#include <algorithm>
#include <tuple>

#include "commit/faulty_file_system.h"
#include "commit/outcomes.h"
#include "run/runs.h"

namespace paths_align::test {
namespace {

using testing::AssertionFailure;
using testing::AssertionResult;
using testing::AssertionSuccess;

enum class Deed { heal, record, recover, undo };

class Crash : public testing::TestWithParam<std::tuple<Deed, Abilities>> {
 protected:
  void SetUp() override {
    sandbox_.create(sandbox_.documents("photos"));
    ASSERT_TRUE(is_ok(run::align(*quiet(), sandbox_.options())));
    if (deed_ != Deed::record) sandbox_.move_to("second");
    before_ = sandbox_.user_files();
    after_ = sandbox_.documents(deed_ == Deed::record ? "library" : "photos");
    if (deed_ == Deed::recover) heal_halfway();
    if (deed_ == Deed::undo) {
      ASSERT_TRUE(is_ok(run::align(*quiet(), sandbox_.options())));
      std::swap(before_, after_);
    }
    start_ = sandbox_.image();

    ASSERT_TRUE(is_ok(perform(*quiet())));
    const std::string table = "workspace/path_aliases.json";
    if (deed_ == Deed::record) after_[table] = sandbox_.user_files().at(table);
    ASSERT_TRUE(is_exactly(sandbox_.user_files(), after_));
    memory_after_ = sandbox_.image().at(kMemory);
  }

  std::unique_ptr<FaultyFileSystem> quiet() const {
    return std::make_unique<FaultyFileSystem>(sandbox_, abilities_);
  }

  void heal_halfway() {
    FaultyFileSystem fs(sandbox_, abilities_);
    bool dead = false;
    fs.before_call = [&](std::string_view call, const std::string& path) {
      dead = dead || (call == "open_unshared" && path.ends_with("step_1.json"));
      if (dead) throw std::runtime_error("killed");
    };
    ASSERT_FALSE(run::align(fs, sandbox_.options()).ok());
    ASSERT_NE(sandbox_.user_files(), before_);
  }

  Report perform(os::FileSystem& fs) const {
    Options options = sandbox_.options();
    options.record = true;
    if (deed_ == Deed::undo) return run::undo(fs, options);
    if (deed_ != Deed::record) return run::align(fs, options);
    return run::migrate(fs, sandbox_.sibling("photos"), sandbox_.sibling("library"), options);
  }

  struct Images {
    std::set<Tree> during;
    std::set<Tree> after_success;
    int flushes = 0;
  };

  // A crash at a call leaves what had been done before it, so one run yields them all.
  Images crash_at_every_call(int ignored_flush = -1) const {
    sandbox_.restore(start_);
    FaultyFileSystem fs(sandbox_, abilities_);
    fs.ignored_flush = ignored_flush;
    Images images;
    fs.before_call = [&](auto, auto&) { images.during.merge(fs.crash_images()); };
    EXPECT_TRUE(is_ok(perform(fs)));
    images.after_success = fs.crash_images();
    images.flushes = fs.flushes();
    return images;
  }

  AssertionResult next_run_is_exact(bool after_a_crash) const {
    if (auto whole = is_between(sandbox_.user_files(), before_, after_); !whole)
      return whole << " at once";
    const auto fs = quiet();
    if (after_a_crash && (deed_ == Deed::record || deed_ == Deed::undo)) {
      // Any other command must finish the job, if it had begun.
      if (auto ok = is_ok(run::list_aliases(*fs, sandbox_.options())); !ok) return ok;
      const Tree files = sandbox_.user_files();
      if (files != before_ && files != after_) return AssertionFailure() << "half done";
      const bool is_listed = !run::history(*fs, sandbox_.options()).history.value().empty();
      if (deed_ == Deed::undo && files == after_ && is_listed)
        return AssertionFailure() << "undone, yet listed";
    }
    if (auto ok = is_ok(perform(*fs)); !ok) return ok;
    if (auto exact = is_exactly(sandbox_.user_files(), after_); !exact)
      return exact << " after the next run";
    if (after_a_crash && sandbox_.image().at(kMemory) != memory_after_)
      return AssertionFailure() << "wrong memory";
    if (deed_ == Deed::undo) return AssertionSuccess();

    // A crashed run and its recovery are one step of undo. A retry is a run of its own.
    for (int steps = after_a_crash ? 1 : 2; steps > 0; --steps) {
      if (auto ok = is_ok(run::undo(*fs, sandbox_.options())); !ok) return ok << " in undo";
    }
    return is_exactly(sandbox_.user_files(), before_) << " after undo";
  }

  AssertionResult survives(const Images& images) const {
    Options preview = sandbox_.options();
    preview.dry_run = true;
    for (const Tree& image : images.after_success) {
      sandbox_.restore(image);
      if (auto exact = is_exactly(sandbox_.user_files(), after_); !exact)
        return exact << " after success";
      if (auto ok = is_ok(run::list_aliases(*quiet(), preview)); !ok) return ok << " after success";
    }
    for (const Tree& image : images.during) {
      sandbox_.restore(image);
      if (auto exact = next_run_is_exact(true); !exact) return exact;
    }
    return AssertionSuccess();
  }

  const Deed deed_ = std::get<0>(GetParam());
  const Abilities abilities_ = std::get<1>(GetParam());
  Sandbox sandbox_{true};
  Tree start_;
  Tree before_;
  Tree after_;
  Item memory_after_;
};

TEST_P(Crash, APowerCutAtAnyCallIsFinishedByTheNextRun) {
  const Images images = crash_at_every_call();
  EXPECT_GT(images.during.size(), 20U);
  EXPECT_TRUE(survives(images));
}

TEST_P(Crash, AFailureOfAnyCallLosesNothing) {
  bool reached = true;
  for (int n = 0; reached; ++n) {
    sandbox_.restore(start_);
    FaultyFileSystem fs(sandbox_, abilities_);
    int calls = 0;
    std::string failed;
    fs.before_call = [&](std::string_view call, const std::string& path) {
      if (calls++ != n) return;
      failed = std::string(call) + " " + path;
      throw os::Error(os::Cause::other, call, path, "Input/output error");
    };
    const Report report = perform(fs);
    reached = !failed.empty();
    SCOPED_TRACE(failed);
    ASSERT_TRUE(reached || n > 50);
    if (report.ok()) {
      ASSERT_TRUE(is_exactly(sandbox_.user_files(), after_));
    }
    const bool in_a_slot = failed.starts_with("append") && failed.find("runs") != std::string::npos;
    if (in_a_slot && deed_ != Deed::recover) {
      ASSERT_TRUE(is_exactly(sandbox_.user_files(), before_));
    }
    ASSERT_TRUE(next_run_is_exact(false));
  }
}

std::string name_of_case(const testing::TestParamInfo<Crash::ParamType>& info) {
  const std::vector<std::string> deeds{"Heal", "Record", "Recover", "Undo"};
  const std::vector<std::string> abilities{"WithExchange", "WithoutExchange", "WithoutLinks"};
  return deeds.at(static_cast<std::size_t>(std::get<0>(info.param))) +
         abilities.at(static_cast<std::size_t>(std::get<1>(info.param)));
}

INSTANTIATE_TEST_SUITE_P(
    Every, Crash,
    testing::Combine(testing::Values(Deed::heal, Deed::record, Deed::recover, Deed::undo),
                     testing::Values(Abilities::exchange, Abilities::hard_links,
                                     Abilities::neither)),
    name_of_case);

// Shows both that the protocol has no barrier to spare and that the test above can fail.
class Barriers : public Crash {};

TEST_P(Barriers, NoneCanBeLeftOut) {
  const int flushes = crash_at_every_call().flushes;
  EXPECT_EQ(flushes, deed_ == Deed::undo ? 5 : 4);
  for (int flush = 0; flush < flushes; ++flush) {
    const AssertionResult result = survives(crash_at_every_call(flush));
    EXPECT_FALSE(result) << "barrier " << flush + 1;
    RecordProperty("without_barrier_" + std::to_string(flush + 1), result.message());
  }
}

INSTANTIATE_TEST_SUITE_P(Every, Barriers,
                         testing::Combine(testing::Values(Deed::record, Deed::undo),
                                          testing::Values(Abilities::hard_links)),
                         name_of_case);

class Meanwhile : public Crash {};

TEST_P(Meanwhile, TheRepoMovesAgainAndTheApplicationSaves) {
  const std::string saved = "{\"newer\":" + before_.at(kStep).content + "}";
  for (const Tree& image : crash_at_every_call().during) {
    const bool is_interrupted = std::ranges::any_of(
        image, [](const auto& item) { return item.first.ends_with(".pending"); });
    sandbox_.restore(image);
    if (is_interrupted) sandbox_.write(kStep, saved);
    sandbox_.move_to("third");
    Tree wanted = sandbox_.documents("photos");
    if (is_interrupted) wanted[kStep].content = "{\"newer\":" + wanted[kStep].content + "}";
    ASSERT_TRUE(is_ok(run::align(*quiet(), sandbox_.options())));
    ASSERT_TRUE(is_exactly(sandbox_.user_files(), wanted));
    sandbox_.move_to("second");
  }
}

INSTANTIATE_TEST_SUITE_P(Every, Meanwhile,
                         testing::Values(std::tuple(Deed::heal, Abilities::exchange),
                                         std::tuple(Deed::heal, Abilities::neither)),
                         name_of_case);

}  // namespace
}  // namespace paths_align::test
