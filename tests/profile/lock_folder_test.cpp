#include "profile/engine/lock_folder.h"

#include <chrono>
#include <thread>

#include "os/scratch_test.h"
#include "support/failure.h"
#include "unreliable_file_system.h"

namespace paths_align::profile {
namespace {

using namespace std::chrono_literals;

class LockFolderTest : public os::ScratchTest {
 protected:
  std::unique_ptr<os::Lock> hold() { return hold_lock_folder(disk_, lock_, false); }
  std::size_t names() { return fs_.list(folder_).size(); }

  // Another program finds the lock stale, and makes its own.
  void take_over() {
    const std::int64_t touched = fs_.status(lock_).modified;
    fs_.remove(lock_);
    fs_.create_directory(lock_);
    os::set_modified(lock_, touched + std::chrono::nanoseconds(10s).count());
  }

  test::UnreliableFileSystem disk_;
  const std::string lock_ = at("settings.json.lock");
};

TEST_F(LockFolderTest, ItIsEmptyKeptFreshAndLeavesNothing) {
  auto lock = hold();
  EXPECT_TRUE(fs_.list(lock_).empty());
  const std::int64_t taken = fs_.status(lock_).modified;
  const std::int64_t born = fs_.status(lock_).born;
  for (int waits = 0; waits < 500 && fs_.status(lock_).modified == taken; ++waits)
    std::this_thread::sleep_for(20ms);
  EXPECT_GT(fs_.status(lock_).modified, taken);
  if (fs_.status(lock_).born != born) GTEST_SKIP() << "a touch changes the birth time, as in wine";
  lock.reset();
  EXPECT_EQ(names(), 0U);
}

TEST_F(LockFolderTest, OneThatAnotherHasTakenOverIsNeitherTouchedNorRemoved) {
  auto lock = hold();
  take_over();
  const os::Status theirs = fs_.status(lock_);
  std::this_thread::sleep_for(700ms);
  lock.reset();
  EXPECT_EQ(fs_.status(lock_), theirs);
  EXPECT_EQ(names(), 1U);
}

TEST_F(LockFolderTest, ThatOfALiveRunIsRespected) {
  const auto lock = hold();
  clear_abandoned_lock(disk_, lock_);
  EXPECT_THROW(hold(), Failure);
  EXPECT_THROW(hold_lock_folder(disk_, lock_, true), Failure);
  EXPECT_EQ(fs_.status(lock_).type, os::FileType::directory);
}

TEST_F(LockFolderTest, AKillAtAnyStepStopsNoRunAndCostsNoOtherProgramItsLock) {
  for (const bool is_taken_since : {false, true}) {
    disk_.was_killed = true;
    for (int writes = 0; std::exchange(disk_.was_killed, false); ++writes) {
      SCOPED_TRACE(writes);
      disk_.writes_left = writes;
      try {
        hold();
      } catch (const std::logic_error&) {
        ASSERT_TRUE(disk_.was_killed);
      }
      disk_.writes_left.reset();
      const bool was_killed = disk_.was_killed;
      if (is_taken_since) {
        fs_.status(lock_).type == os::FileType::missing ? void(fs_.create_directory(lock_))
                                                        : take_over();
        EXPECT_THROW(hold(), Failure);
      } else {
        EXPECT_NO_THROW(hold_lock_folder(disk_, lock_, true));
        clear_abandoned_lock(disk_, lock_);
      }
      EXPECT_EQ(names(), is_taken_since ? 1U : 0U);
      fs_.remove(lock_);
      disk_.was_killed = was_killed;
    }
  }
}

}  // namespace
}  // namespace paths_align::profile
