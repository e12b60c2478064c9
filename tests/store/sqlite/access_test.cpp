// Journal modes, locks, encodings, damaged files and damaged edits.

#include <chrono>

#include "store/sqlite/database_fixture.h"
#include "store/sqlite/edits.h"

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
    EXPECT_EQ(apply(path_, preview.edits, Direction::forward, true).changed, replacements);
    std::uint64_t paths = 0;
    visit_paths(path_, rewriter_, [&](std::string_view /*path*/) { ++paths; });
    EXPECT_EQ(paths, replacements);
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
      error_of([&] { apply(path_, planned.edits, Direction::forward, false); });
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
  apply(path_, make_plan(false).edits, Direction::forward, false);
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

TEST_F(Access, ADamagedOrMissingFileIsAnError) {
  sql(kOneRow);
  const Plan planned = make_plan(false);
  std::ofstream(folder_ / "app.db", std::ios::binary) << kHeader << std::string(500, 'x');
  expect_refusal("database", "damaged");
  std::filesystem::remove(folder_ / "app.db");
  EXPECT_TRUE(
      error_of([&] { apply(path_, planned.edits, Direction::forward, false); }).starts_with("io"));
  EXPECT_TRUE(snapshot().empty());
}

TEST_F(Access, RefusesEditsThatAreCutOrAltered) {
  sql(kOneRow);
  const std::string edits = make_plan(false).edits;
  for (std::size_t at = 0; at < edits.size(); ++at) {
    std::string altered = edits;
    altered[at] = altered[at] == '9' ? '8' : '9';
    for (const std::string& bad : {altered, edits.substr(0, at), edits + edits[at]}) {
      EXPECT_THROW(apply(path_, bad, Direction::forward, false), Error) << bad;
    }
  }
  EXPECT_EQ(sql("SELECT p FROM t"), "/old/a");
}

TEST_F(Access, EditsReachOnlyTheColumnsOfOrdinaryTables) {
  sql(std::string(kOneRow) + "CREATE VIRTUAL TABLE f USING fts5(p); INSERT INTO f VALUES ('x')");
  const RowEdit row{.address = {{Value::Type::integer, 1, ""}}, .cells = {{0, "x", "y"}}};
  Edits edits{.tables = {{"f_content", {"id"}, {"c0"}, {row}},
                         {"t\"; DROP TABLE t; --", {}, {"p"}, {row}},
                         {"t", {}, {"x"}, {row}}}};
  edits_ = encode(edits);
  EXPECT_EQ(run(Direction::forward), Counts(0, 3));
  edits.tables[0].rows[0].cells[0].column = 1;
  EXPECT_THROW(apply(path_, encode(edits), Direction::forward, false), Error);
}

}  // namespace
}  // namespace paths_align::store::sqlite
