// The stored record of a database's edits.

#include "store/sqlite/database_fixture.h"

namespace paths_align::store::sqlite {
namespace {

class Records : public DatabaseTest {
 protected:
  void SetUp() override {
    DatabaseTest::SetUp();
    sql("CREATE TABLE k(p PRIMARY KEY, n); CREATE TABLE t(p);"
        "INSERT INTO k VALUES ('/old/k', 1); INSERT INTO t VALUES ('x'), ('/old/t')");
  }

  std::string paths() const { return sql("SELECT p FROM k; SELECT p FROM t"); }
};

// As the release that wrote version 1 stored it for the database above.
constexpr const char* kVersion1 =
    "paths_align database edits 1\n"
    "2 2 1 k1 1 p2 1 p1 n1 1 t0 6 /old/k2573348427021899103 7124875755648519603 1 0 6 /old/k6 "
    "/new/k"
    "1 t0 1 1 p1 1 i2 0 1588859036389966353 332674190959791615 1 0 6 /old/t6 "
    "/new/t6872788508767023074 ";

TEST_F(Records, Version1IsAppliedAndUndone) {
  edits_ = kVersion1;
  EXPECT_EQ(run(Direction::forward), Counts(2, 0));
  EXPECT_EQ(paths(), "/new/k x /new/t");
  sql("DELETE FROM t WHERE p = 'x'; VACUUM");
  EXPECT_EQ(undo(), Counts(2, 0));
  EXPECT_EQ(paths(), "/old/k /old/t");
}

TEST_F(Records, OneThatIsCutOrAlteredIsRefused) {
  for (const std::string& record : {std::string(kVersion1), make_plan(false).edits}) {
    std::size_t harmless = 0;
    for (std::size_t at = 0; at < record.size(); ++at) {
      for (const std::string& bad : {record.substr(0, at), record + record[at]}) {
        EXPECT_THROW(apply_record(path_, bad, Direction::forward, false), Error) << at;
      }
      std::string altered = record;
      altered[at] = altered[at] == '9' ? '8' : '9';
      const auto attempt = [&] { apply_record(path_, altered, Direction::forward, true); };
      if (error_of(attempt).find("damaged") == std::string::npos) ++harmless;
    }
    // The checksum covers what a frame holds, and not the byte that asks for memory to read it.
    EXPECT_LE(harmless, record == kVersion1 ? 0U : 1U);
  }
  EXPECT_EQ(paths(), "/old/k x /old/t");
}

TEST_F(Records, ReachOnlyTheColumnsOfOrdinaryTables) {
  sql("CREATE VIRTUAL TABLE f USING fts5(p); INSERT INTO f VALUES ('x')");
  const RowEdit row{.address = {SqlValue::integer(1)},
                    .cells = {{0, SqlValue::text("x"), SqlValue::text("y")}}};
  edits_ = encode({{{"f_content", {"id"}, {"c0"}}, row},
                   {{"t\"; DROP TABLE t; --", {}, {"p"}}, row},
                   {{"t", {}, {"x"}}, row}});
  EXPECT_EQ(run(Direction::forward), Counts(0, 3));
  EXPECT_THROW(
      apply_record(path_, encode({{{"k", {"p", "n"}, {"p"}}, row}}), Direction::forward, false),
      Error);
}

TEST_F(Records, HoldLessThanOneCopyOfAValueThatIsLongerThanTheCompressorsWindow) {
  std::mt19937 random(1);
  std::string text;
  while (text.size() < 3'000'000) {
    text += " /old/";
    for (int count = 0; count < 2000; ++count) text += static_cast<char>('(' + random() % 6);
    text += std::to_string(random());
  }
  sql("INSERT INTO t VALUES ('" + text + "')");
  moves_ = {{"/old", "/a/longer/name"}};
  policy_.collect_changes = false;
  edits_ = make_plan(false).edits;
  // Six letters need a third of a byte each, so two copies would take over two thirds of the size.
  EXPECT_LT(edits_.size(), text.size() / 2);
  EXPECT_EQ(run(Direction::forward), Counts(3, 0));
  EXPECT_EQ(undo(), Counts(3, 0));
  EXPECT_TRUE(sql("SELECT p FROM t WHERE rowid = 3") == text);
}

TEST_F(Records, ShowWhatAnUndoWouldChange) {
  sql("INSERT INTO t VALUES ('cd /old/é && ls')");
  moves_ = {{"/old", "/olè"}};
  migrate();
  sql("UPDATE t SET p = 'theirs' WHERE rowid = 2");
  std::vector<Change> changes;
  apply_record(path_, edits_, Direction::backward, true, &changes);
  std::vector<std::string> shown;
  shown.reserve(changes.size());
  for (const Change& each : changes) {
    shown.push_back(each.pointer + ": " + each.prefix + "[" + each.before + ">" + each.after + "]" +
                    each.suffix);
  }
  EXPECT_EQ(shown, (std::vector<std::string>{"k/p//olè/k: [/olè>/old]/k",
                                             "t/p/3: cd [/olè>/old]/é && ls"}));
}

}  // namespace
}  // namespace paths_align::store::sqlite
