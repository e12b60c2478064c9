// The application's triggers, and the full-text indexes that they keep.

#include "store/sqlite/database_fixture.h"

namespace paths_align::store::sqlite {
namespace {

class Triggers : public DatabaseTest {
 protected:
  std::string hits(const std::string& word) const {
    return sql("SELECT rowid FROM f WHERE f MATCH '" + word + "'");
  }

  void expect_index_to_follow(const std::string& rows, bool covers_all_rows = true) {
    ASSERT_EQ(hits("old"), rows);
    EXPECT_TRUE(migrate().warnings.empty());
    EXPECT_EQ(hits("old"), "");
    EXPECT_EQ(hits("new"), rows);
    EXPECT_EQ(hits("word"), rows);
    // FTS4 takes an index of only some of its content's rows for a damaged one.
    if (covers_all_rows) sql("INSERT INTO f(f) VALUES ('integrity-check')");
    undo();
    EXPECT_EQ(hits("old"), rows);
    EXPECT_EQ(hits("new"), "");
  }
};

constexpr const char* kContentless =
    "CREATE TABLE t(id INTEGER PRIMARY KEY, p, begin); CREATE TABLE log(p);"
    "CREATE VIRTUAL TABLE f USING fts5(p, content = '');"
    "CREATE TRIGGER i AFTER INSERT ON t BEGIN INSERT INTO f(rowid, p) VALUES (new.id, new.p); END;"
    "INSERT INTO t VALUES (1, '/old/word', 1), (2, 'other', 1);";

TEST_F(Triggers, DoNotRun) {
  sql("CREATE TABLE t(p, updated); CREATE TABLE log(p); CREATE TABLE cache(k);"
      "INSERT INTO t VALUES ('/old', 1); INSERT INTO cache VALUES (1);"
      "CREATE TRIGGER a AFTER UPDATE ON t BEGIN INSERT INTO log VALUES (old.p);"
      "  UPDATE t SET updated = 2; DELETE FROM cache; END;"
      "CREATE TRIGGER b BEFORE UPDATE ON t BEGIN SELECT RAISE(ABORT, 'append only'); END;"
      "CREATE TRIGGER c BEFORE UPDATE ON t BEGIN SELECT function_of_the_application(); END");
  const std::string schema = sql("SELECT * FROM sqlite_master; PRAGMA schema_version");
  migrate();
  EXPECT_EQ(sql("SELECT * FROM t; SELECT count(*) FROM log; SELECT count(*) FROM cache"),
            "/new|1 0 1");
  EXPECT_EQ(sql("SELECT * FROM sqlite_master; PRAGMA schema_version"), schema);
}

TEST_F(Triggers, AnIndexWithItsOwnTextIsRewrittenThroughItsModule) {
  for (const std::string module : {"fts3", "fts4", "FTS5"}) {
    path_ = file(module + ".db");
    sql("CREATE VIRTUAL TABLE f USING " + module +
        "(title, p); CREATE TABLE f_notes(p); INSERT INTO f_notes VALUES ('/old');"
        "INSERT INTO f VALUES ('a', '/old/word'), ('b', 'other')");
    EXPECT_EQ(make_plan(true).outcome.replacements, 2U);
    expect_index_to_follow("1");
  }
}

TEST_F(Triggers, AnExternalIndexIsRebuiltWithJustTheRowsItHad) {
  for (const std::string module : {"fts4", "fts5"}) {
    path_ = file(module + ".db");
    sql("CREATE TABLE f_content(id INTEGER PRIMARY KEY, p);"
        "INSERT INTO f_content VALUES (1, '/old/word'), (2, '/old/word/private'), (3, 'other');"
        "CREATE VIRTUAL TABLE f USING " +
        module +
        "(p, /* content='' */ content=\"F_content\");"
        "INSERT INTO f(rowid, p) SELECT id, p FROM f_content WHERE id <> 2");
    expect_index_to_follow("1", module == "fts5");
  }
}

TEST_F(Triggers, AnExternalIndexMayReadAViewOfAGeneratedColumn) {
  sql("CREATE TABLE t(id INTEGER PRIMARY KEY, p, g AS (p || '/word'));"
      "INSERT INTO t VALUES (4, '/old'); CREATE VIEW v AS SELECT id, g AS body FROM t;"
      "CREATE VIRTUAL TABLE f USING fts5(body, content=v, content_rowid=id, prefix='2 3');"
      "INSERT INTO f(f) VALUES ('rebuild')");
  expect_index_to_follow("4");
  sql("INSERT INTO f(f, rank) VALUES ('integrity-check', 1)");
}

TEST_F(Triggers, AnUnknownTokenizerMattersOnlyIfItsTextChanges) {
  sql("CREATE TABLE t(body, p); INSERT INTO t VALUES ('/other', '/old');"
      "CREATE VIRTUAL TABLE f USING fts5(body, content=t, tokenize=porter);"
      "CREATE VIRTUAL TABLE g USING fts4(body, tokenize=porter); INSERT INTO g VALUES ('/old');"
      "PRAGMA writable_schema = ON; UPDATE sqlite_master SET sql = replace(sql, 'porter', 'mine')");
  EXPECT_EQ(migrate().problems.size(), 1U);
  EXPECT_EQ(sql("SELECT p FROM t; SELECT c0body FROM g_content"), "/new /old");
  moves_ = {{"/other", "/another"}};
  expect_refusal("database", "extension");
}

TEST_F(Triggers, OnlyTheStepsThatFeedAContentlessIndexRun) {
  sql(std::string(kContentless) +
      "CREATE TRIGGER \"update\" AFTER UPDATE OF begin, \"P\" ON t FOR EACH ROW WHEN new.begin "
      "BEGIN INSERT INTO log VALUES ('; END' || CASE WHEN 1 THEN old.p END); -- f;\n"
      "  INSERT INTO [f](f, rowid, p) VALUES ('delete', old.id, old.p);"
      "  INSERT OR REPLACE INTO \"F\"(rowid, p) VALUES (new.id, new.p); END");
  expect_index_to_follow("1");
  EXPECT_EQ(sql("SELECT count(*) FROM log"), "0");
}

TEST_F(Triggers, SeveralFeedersKeepTheirOrder) {
  sql(std::string(kContentless) +
      "CREATE TRIGGER a AFTER UPDATE ON t BEGIN INSERT INTO f(rowid, p) VALUES (new.id, new.p); "
      "END;"
      "CREATE TRIGGER b AFTER UPDATE ON t BEGIN "
      "  INSERT INTO f(f, rowid, p) VALUES ('delete', old.id, old.p); END");
  expect_index_to_follow("1");
}

TEST_F(Triggers, DeleteAndInsertStandInForAMissingUpdateTrigger) {
  sql(std::string(kContentless) +
      "CREATE TRIGGER d AFTER DELETE ON t BEGIN "
      "  INSERT INTO f(f, rowid, p) VALUES ('delete', old.id, old.p); END");
  expect_index_to_follow("1");
}

TEST_F(Triggers, AContentlessIndexOutOfReachIsAWarning) {
  sql(kContentless);
  EXPECT_EQ(migrate().warnings.size(), 1U);
  EXPECT_EQ(sql("SELECT p FROM t"), "/new/word other");
  EXPECT_TRUE(migrate().warnings.empty());
}

TEST_F(Triggers, AnRtreeKeepsItsTextColumnsItself) {
  sql("CREATE VIRTUAL TABLE r USING rtree(id, low, high, +p); INSERT INTO r VALUES (1, 0.1, 2, "
      "'/old')");
  const std::string box = sql("SELECT low, high FROM r");
  EXPECT_EQ(migrate().replacements, 1U);
  EXPECT_EQ(sql("SELECT p, low, high, rtreecheck('r') FROM r"), "/new|" + box + "|ok");
}

}  // namespace
}  // namespace paths_align::store::sqlite
