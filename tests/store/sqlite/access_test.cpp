// Journal modes, locks, encodings, and files that are damaged or too new.

#ifndef _WIN32
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#endif

#include <array>
#include <chrono>

#include "os/process.h"
#include "store/sqlite/database_fixture.h"

namespace paths_align::store::sqlite {
namespace {

class Access : public DatabaseTest {
 protected:
  // What a crash of the application, or a copy of its folder, would leave.
  void continue_with_copy(const std::vector<std::string>& endings) {
    for (const std::string& ending : endings) {
      std::filesystem::copy_file(folder_ / ("app.db" + ending), folder_ / ("copy.db" + ending));
    }
    path_ = file("copy.db");
  }

  void expect_gentle_preview(std::uint64_t replacements) {
    const auto before = snapshot();
    const Plan preview = make_plan(true);
    EXPECT_EQ(preview.outcome.replacements, replacements);
    EXPECT_EQ(apply_record(path_, make_plan(false).edits, Direction::forward, true).changed,
              replacements);
    EXPECT_EQ(listed_paths().size(), replacements);
    EXPECT_EQ(Snapshot(path_).query("SELECT p FROM t").size(), replacements);
    EXPECT_TRUE(snapshot() == before);
  }
};

constexpr const char* kOneRow = "CREATE TABLE t(p); INSERT INTO t VALUES ('/old/a');";

TEST_F(Access, KeepsEachJournalModeAndLeavesNoFileBehind) {
  for (const std::string mode : {"delete", "wal"}) {
    path_ = file(mode + ".db");
    sql("PRAGMA journal_mode = " + mode + ";" + kOneRow);
    const std::size_t files = snapshot().size();
    expect_gentle_preview(1);
    migrate();
    EXPECT_EQ(snapshot().size(), files);
    EXPECT_EQ(sql("PRAGMA journal_mode; SELECT p FROM t"), mode + " /new/a");
  }
}

TEST_F(Access, SeesRowsThatAreOnlyInTheLog) {
  for (const std::vector<std::string>& endings :
       {std::vector<std::string>{"", "-wal"}, std::vector<std::string>{"", "-wal", "-shm"}}) {
    path_ = file("app.db");
    {
      const Application application(path_);
      sqlite3_db_config(application.handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
      application(std::string("PRAGMA journal_mode = WAL; DROP TABLE IF EXISTS t;") + kOneRow);
    }
    continue_with_copy(endings);
    expect_gentle_preview(1);
    migrate();
    EXPECT_EQ(sql("SELECT p FROM t"), "/new/a");
    std::filesystem::remove(folder_ / "copy.db");
  }
}

TEST_F(Access, WorksBesideAnIdleApplication) {
  const Application application(path_);
  application(std::string("PRAGMA journal_mode = WAL;") + kOneRow);
  migrate();
  EXPECT_EQ(application("SELECT p FROM t"), "/new/a");
}

TEST_F(Access, ALockedDatabaseIsBusyAfterAShortWait) {
  const Application application(path_);
  application(std::string("PRAGMA journal_mode = WAL;") + kOneRow + "BEGIN IMMEDIATE");
  const Plan planned = make_plan(false);
  const auto start = std::chrono::steady_clock::now();
  const std::string error =
      error_of([&] { apply_record(path_, planned.edits, Direction::forward, false); });
  EXPECT_TRUE(error.starts_with("busy")) << error;
  EXPECT_GT(std::chrono::steady_clock::now() - start, std::chrono::seconds(1));
  EXPECT_EQ(application("COMMIT; SELECT p FROM t"), "/old/a");
}

TEST_F(Access, OnlyARealRunRollsBackAnInterruptedWrite) {
  {
    const Application application(path_);
    application(std::string(kOneRow) +
                "PRAGMA cache_size = 1; BEGIN; UPDATE t SET p = '/old/unfinished';"
                "INSERT INTO t VALUES (zeroblob(500000)), (zeroblob(500000))");
    continue_with_copy({"", "-journal"});
  }
  const auto before = snapshot();
  EXPECT_NE(error_of([&] { make_plan(true); }).find("interrupted"), std::string::npos);
  EXPECT_TRUE(snapshot() == before);
  apply_record(path_, make_plan(false).edits, Direction::forward, false);
  EXPECT_EQ(sql("SELECT p FROM t"), "/new/a");
}

TEST_F(Access, KeepsNulsInvalidBytesAndBlobs) {
  sql("CREATE TABLE t(a, b, c, d); INSERT INTO t VALUES "
      "(CAST(x'ff00' AS TEXT) || '/old/a' || CAST(x'00c3' AS TEXT), CAST('/old' AS BLOB), 1.5, "
      "'')");
  EXPECT_EQ(migrate().replacements, 1U);
  EXPECT_EQ(sql("SELECT hex(a), typeof(a), b, typeof(b), c, typeof(d) FROM t"),
            "FF002F6E65772F6100C3|text|/old|blob|1.5|text");
}

TEST_F(Access, KeepsEveryUnitOfUtf16Text) {
  moves_ = {{"/o", "/\xF0\x9F\x98\x80"}};
  struct Case {
    std::string encoding, before, after;  // a byte order mark, a lone surrogate, U+FFFF, the path
  };
  for (const Case& each :
       {Case{"le", "FFFE00D8FFFF20002F006F00", "FFFE00D8FFFF20002F003DD800DE"},
        Case{"be", "FEFFD800FFFF0020002F006F", "FEFFD800FFFF0020002FD83DDE00"}}) {
    path_ = file(each.encoding + ".db");
    sql("PRAGMA encoding = 'UTF-16" + each.encoding +
        "'; CREATE TABLE \"\xC3\xA9\"(p PRIMARY KEY);" +
        "INSERT INTO \"\xC3\xA9\" VALUES (CAST(x'" + each.before + "' AS TEXT))");
    const std::string select = "SELECT hex(p) FROM \"\xC3\xA9\"";
    ASSERT_EQ(sql(select), each.before);
    migrate();
    EXPECT_EQ(sql(select), each.after);
    undo();
    EXPECT_EQ(sql(select), each.before);
  }
}

TEST_F(Access, AUtf16DatabaseCannotTakeANameThatIsNotUnicode) {
  moves_ = {{"/old", "/caf\xE9"}};
  sql(std::string("PRAGMA encoding = 'UTF-16le';") + kOneRow);
  expect_refusal("database", "not valid Unicode");
}

TEST_F(Access, ADamagedOrMissingFileIsAnError) {
  sql(kOneRow);
  const Plan planned = make_plan(false);
  std::ofstream(folder_ / "app.db", std::ios::binary) << kHeader << std::string(500, 'x');
  expect_refusal("database", "damaged");
  std::filesystem::remove(folder_ / "app.db");
  EXPECT_TRUE(error_of([&] {
                apply_record(path_, planned.edits, Direction::forward, false);
              }).starts_with("io"));
  EXPECT_TRUE(snapshot().empty());
}

TEST_F(Access, ASchemaWithUnknownSyntaxIsNotCalledDamaged) {
  // No release of SQLite parses the last two, so they stand for the syntax of the future.
  for (const std::string column : {"n DEFAULT 1_000", "n CHECK (group_concat(p ORDER BY p))",
                                   "n DEFAULT 1_000_", "n DEFAULT (1 NEWER THAN 2)"}) {
    std::filesystem::remove(folder_ / "app.db");
    sql(std::string(kOneRow) + "PRAGMA writable_schema = ON;" +
        "UPDATE sqlite_master SET sql = 'CREATE TABLE t(p, " + column + ")'");
    const std::string error = error_of([&] { make_plan(true); });
    EXPECT_EQ(error.find("damaged"), std::string::npos) << error;
    if (sqlite3_libversion_number() < 3044000 || column.find("NEWER") != std::string::npos) {
      expect_refusal("database", "may be newer than this build");
    }
  }
}

TEST_F(Access, ASchemaThatPointsNowhereIsDamaged) {
  sql(std::string(kOneRow) + "PRAGMA writable_schema = ON; UPDATE sqlite_master SET rootpage = 99");
  expect_refusal("database", "damaged");
}

#ifndef _WIN32
TEST_F(Access, TellsWhetherAnotherProcessHasItOpen) {
  os::FileSystem& fs = os::native_file_system();
  EXPECT_FALSE(is_open_elsewhere(fs, path_));
  sql(std::string("PRAGMA journal_mode = WAL;") + kOneRow);
  EXPECT_FALSE(is_open_elsewhere(fs, path_));

  std::array<int, 2> channel{};
  ASSERT_EQ(::socketpair(AF_UNIX, SOCK_STREAM, 0, channel.data()), 0);
  char byte = 0;
  const pid_t child = ::fork();
  if (child == 0) {
    ::close(channel[0]);
    const Application application(path_);
    application("SELECT * FROM t");
    ::_exit(::write(channel[1], &byte, 1) == 1 && ::read(channel[1], &byte, 1) == 0 ? 0 : 1);
  }
  ::close(channel[1]);
  EXPECT_EQ(::read(channel[0], &byte, 1), 1);
  EXPECT_TRUE(is_open_elsewhere(fs, path_));
  EXPECT_TRUE(os::is_locked_elsewhere(path_ + "-shm"));
  ::close(channel[0]);
  ::waitpid(child, nullptr, 0);

  // The child died with the database open, and its files say nothing.
  EXPECT_TRUE(std::filesystem::exists(folder_ / "app.db-shm"));
  EXPECT_FALSE(is_open_elsewhere(fs, path_));
}
#endif

}  // namespace
}  // namespace paths_align::store::sqlite
