// Shapes of tables, constraints, and finding a row again for undo.

#include "store/sqlite/database_fixture.h"

namespace paths_align::store::sqlite {
namespace {

class Rows : public DatabaseTest {
 protected:
  // No one run plans a chain or a swap, but two runs' rules can meet as one.
  void plan_renames(const std::map<std::string, std::string>& renames) {
    row_rules_ = {{"t", {"p"}, [renames](Row& values) {
                     const auto found = renames.find(values[0].bytes);
                     if (found != renames.end()) values[0].bytes = found->second;
                   }}};
    edits_ = make_plan(false).edits;
  }
};

TEST_F(Rows, RewritesTextAndTheJsonInItAndNamesThePlace) {
  sql(R"(CREATE TABLE t(id INTEGER PRIMARY KEY, a TEXT, b TEXT) STRICT;
         INSERT INTO t VALUES (7, 'cd /old && ls /old2', '{"p": "\/old\/x"}'))");
  const store::Outcome outcome = migrate();
  EXPECT_EQ(outcome.replacements, 2U);
  EXPECT_EQ(outcome.near_misses, 1U);
  EXPECT_EQ(outcome.changes.at(0).pointer, "t/a/7");
  EXPECT_EQ(sql("SELECT a, b FROM t"), R"(cd /new && ls /old2|{"p": "\/new\/x"})");
}

TEST_F(Rows, TakesOddNames) {
  sql(R"(CREATE TABLE "a ""b""; --"("select", "", rowid, OID);
         INSERT INTO "a ""b""; --" VALUES ('/old/1', '/old/2', 5, 5), ('/x', '/old/3', 5, 5);
         CREATE TABLE sqlitex(p); INSERT INTO sqlitex VALUES ('/old'))");
  migrate();
  EXPECT_EQ(sql(R"(SELECT * FROM "a ""b""; --"; SELECT * FROM sqlitex)"),
            "/new/1|/new/2|5|5 /x|/new/3|5|5 /new");
}

TEST_F(Rows, LeavesATableWhoseRowsHaveNoAddress) {
  sql("CREATE TABLE t(rowid, _rowid_, oid); INSERT INTO t VALUES ('/old', 1, 1);"
      "CREATE TABLE u(rowid PRIMARY KEY, _rowid_, oid); INSERT INTO u VALUES ('/old', 1, 1)");
  const store::Outcome outcome = migrate();
  EXPECT_EQ(outcome.problems.size(), 1U);
  EXPECT_EQ(outcome.replacements, 1U);
  EXPECT_EQ(sql("SELECT rowid FROM t; SELECT rowid FROM u"), "/old /new");
}

TEST_F(Rows, FollowsKeysOfEveryTypeAndKeysThatArePaths) {
  sql("CREATE TABLE t(p, k, v, PRIMARY KEY (k, p)) WITHOUT ROWID;"
      "INSERT INTO t VALUES ('/old/a', 0.1, '/old/v'), ('/old/a', x'00', 2), ('z', '', '/old');"
      "CREATE TABLE n(k TEXT PRIMARY KEY, p); INSERT INTO n VALUES (NULL, '/old'), (NULL, 'x')");
  const std::string select = "SELECT p, v FROM t; SELECT p FROM n";
  const std::string before = sql(select);
  migrate();
  EXPECT_EQ(sql(select), "/new/a|/new/v z|/new /new/a|2 /new x");
  EXPECT_EQ(undo(), Counts(5, 0));
  EXPECT_EQ(sql(select), before);
}

TEST_F(Rows, LetsGeneratedColumnsFollow) {
  sql("CREATE TABLE t(s AS (p || '/s') STORED, p, v AS (p || '/v')); CREATE INDEX i ON t(v);"
      "INSERT INTO t VALUES ('/old')");
  EXPECT_EQ(migrate().replacements, 1U);
  EXPECT_EQ(sql("SELECT * FROM t; PRAGMA integrity_check"), "/new/s|/new|/new/v ok");
}

TEST_F(Rows, ComparesBytesWhateverTheCollation) {
  sql("CREATE TABLE t(p COLLATE NOCASE, q COLLATE NOCASE, PRIMARY KEY (p COLLATE BINARY));"
      "INSERT INTO t VALUES ('/old/a', '/old/q'), ('/OLD/a', ''), ('/NEW/a', '')");
  migrate();
  sql("UPDATE t SET q = upper(q)");
  EXPECT_EQ(undo(), Counts(1, 1));
  EXPECT_EQ(sql("SELECT p, q FROM t"), "/old/a|/NEW/Q /OLD/a| /NEW/a|");
}

TEST_F(Rows, NeedsTheApplicationsCollationOnlyWhereAPathUsesIt) {
  {
    const Application application(path_);
    sqlite3_create_collation(application.handle(), "mine", SQLITE_UTF8, nullptr,
                             [](void*, int a, const void*, int b, const void*) { return a - b; });
    application(
        "CREATE TABLE w(k PRIMARY KEY COLLATE mine) WITHOUT ROWID; INSERT INTO w VALUES ('x');"
        "CREATE TABLE t(name COLLATE mine UNIQUE, p); INSERT INTO t VALUES ('/other', '/old')");
  }
  migrate();
  EXPECT_EQ(sql("SELECT p FROM t"), "/new");
  moves_ = {{"/other", "/another"}};
  expect_refusal("database", "mine");
}

TEST_F(Rows, NamesAFunctionThatOnlyTheApplicationHas) {
  {
    const Application application(path_);
    sqlite3_create_function(
        application.handle(), "mine", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, nullptr,
        [](sqlite3_context* context, int, sqlite3_value**) { sqlite3_result_int(context, 1); },
        nullptr, nullptr);
    application("CREATE TABLE t(p); CREATE INDEX i ON t(mine(p)); INSERT INTO t VALUES ('/old')");
  }
  expect_refusal("database", "mine");
}

TEST_F(Rows, LeavesTheTablesOfAnUnknownModule) {
  sql("CREATE TABLE t(p); CREATE TABLE v_text(p);"
      "INSERT INTO t VALUES ('/old'); INSERT INTO v_text VALUES ('/old');"
      "PRAGMA writable_schema = ON; INSERT INTO sqlite_master VALUES "
      "('table', 'v', 'v', 0, 'CREATE VIRTUAL TABLE v USING vectors(p)')");
  const store::Outcome outcome = migrate();
  EXPECT_NE(outcome.problems.at(0).message.find("v (vectors)"), std::string::npos);
  EXPECT_EQ(sql("SELECT p FROM t; SELECT p FROM v_text"), "/new /old");
}

TEST_F(Rows, AFailedCheckChangesNothing) {
  sql("CREATE TABLE a(p); CREATE TABLE t(p CHECK (p LIKE '/old%'));"
      "INSERT INTO a VALUES ('/old'); INSERT INTO t VALUES ('/old')");
  expect_refusal("database", "CHECK");
}

TEST_F(Rows, AClashLosesNoRow) {
  for (const std::string constraint :
       {"UNIQUE", "UNIQUE ON CONFLICT REPLACE", "UNIQUE ON CONFLICT IGNORE",
        "UNIQUE ON CONFLICT ROLLBACK", "PRIMARY KEY ON CONFLICT REPLACE"}) {
    sql("DROP TABLE IF EXISTS t; CREATE TABLE t(p " + constraint +
        "); INSERT INTO t VALUES ('/old/a'), ('/old/b'), ('/new/b')");
    expect_refusal("key_conflict", "t/p/");
  }
}

TEST_F(Rows, TwoRowsThatWouldBecomeOneClash) {
  moves_ = {{"/a", "/new"}, {"/b", "/new"}};
  sql("CREATE TABLE t(p PRIMARY KEY) WITHOUT ROWID; INSERT INTO t VALUES ('/a'), ('/b')");
  expect_refusal("key_conflict", "t.p");
}

TEST_F(Rows, AChainOrASwapOfKeysIsNoClash) {
  sql("CREATE TABLE t(p PRIMARY KEY CHECK (p LIKE '/%'), n) WITHOUT ROWID;"
      "INSERT INTO t VALUES ('/a', 0), ('/b', 0), ('/x', 1), ('/y', 2)");
  plan_renames({{"/a", "/b"}, {"/b", "/c"}, {"/x", "/y"}, {"/y", "/x"}});
  EXPECT_EQ(run(Direction::forward), Counts(4, 0));
  EXPECT_EQ(sql("SELECT * FROM t"), "/b|0 /c|0 /x|2 /y|1");
  EXPECT_EQ(undo(), Counts(4, 0));
  EXPECT_EQ(sql("SELECT * FROM t"), "/a|0 /b|0 /x|1 /y|2");
}

TEST_F(Rows, ALongChainOfKeysIsNoClash) {
  sql("CREATE TABLE t(k, p, n, PRIMARY KEY (k, p)) WITHOUT ROWID");
  std::map<std::string, std::string> renames;
  for (int number = 100; number < 130; ++number) {
    const std::string name = std::to_string(number);
    sql(("INSERT INTO t VALUES (0, '/" + name + "', ").append(name) + ")");
    renames["/" + name] = "/" + std::to_string(number + 1);
  }
  plan_renames(renames);
  EXPECT_EQ(run(Direction::forward), Counts(30, 0));
  EXPECT_EQ(sql("SELECT count(*) FROM t WHERE p = '/' || (n + 1)"), "30");
  EXPECT_EQ(undo(), Counts(30, 0));
  EXPECT_EQ(sql("SELECT count(*) FROM t WHERE p = '/' || n"), "30");
}

TEST_F(Rows, AClashNamesTheRowByItsOwnKey) {
  sql("CREATE TABLE t(k, p, PRIMARY KEY (k, p)); INSERT INTO t VALUES (1, '/old/a'), (1, "
      "'/new/a')");
  expect_refusal("key_conflict", ": t/p/1,/old/a: the new path");
}

TEST_F(Rows, CountsTheValuesThatAnotherWriterGotToFirst) {
  for (const std::string key : {"", "INTEGER PRIMARY KEY"}) {
    sql("DROP TABLE IF EXISTS t; CREATE TABLE t(id " + key + ", p, q);" +
        "INSERT INTO t VALUES (1, '/old/a', '/old'), (2, '/old/b', '/old'), (3, '/old/c', '/old')");
    edits_ = make_plan(false).edits;
    sql("UPDATE t SET p = '/old/x' WHERE id = 1; UPDATE t SET p = '/new/b' WHERE id = 2");
    EXPECT_EQ(run(Direction::forward), Counts(4, 1));
    EXPECT_EQ(sql("SELECT p, q FROM t"), "/old/x|/new /new/b|/new /new/c|/new");
  }
}

TEST_F(Rows, ForeignKeysMoveTogetherAndNoActionRuns) {
  sql("CREATE TABLE parent(p PRIMARY KEY); INSERT INTO parent VALUES ('/old/a');"
      "CREATE TABLE a(p REFERENCES parent ON UPDATE SET NULL ON DELETE CASCADE);"
      "CREATE TABLE z(p REFERENCES parent ON UPDATE RESTRICT, q REFERENCES a(p));"
      "INSERT INTO a VALUES ('/old/a'), ('/old/orphan'); INSERT INTO z VALUES ('/old/a', 1)");
  migrate();
  EXPECT_EQ(sql("SELECT p FROM parent; SELECT p FROM a; SELECT p FROM z"),
            "/new/a /new/a /new/orphan /new/a");
}

TEST_F(Rows, RefusesToOrphanARow) {
  sql("CREATE TABLE parent(p PRIMARY KEY COLLATE NOCASE); CREATE TABLE child(p REFERENCES parent);"
      "INSERT INTO parent VALUES ('/old'); INSERT INTO child VALUES ('/OLD')");
  expect_refusal("database", "foreign key");
}

TEST_F(Rows, UndoRestoresOnlyValuesThatAreStillOurs) {
  for (const std::string key : {"", "INTEGER PRIMARY KEY"}) {
    sql("DROP TABLE IF EXISTS t; CREATE TABLE t(id " + key +
        ", p, hits); INSERT INTO t VALUES (1, '/old/a', 0), (2, '/old/b', 0), (3, '/old/c', 0),"
        "(4, '/new/d', 0)");
    migrate();
    sql("UPDATE t SET hits = 1; UPDATE t SET p = '/new/x' WHERE id = 2; DELETE FROM t WHERE id = "
        "3");
    EXPECT_EQ(undo(), Counts(1, 2));
    EXPECT_EQ(sql("SELECT p, hits FROM t"), "/old/a|1 /new/x|1 /new/d|1");
  }
}

TEST_F(Rows, UndoFindsRowsThatVacuumRenumbered) {
  sql("CREATE TABLE t(n, p); INSERT INTO t VALUES "
      "(1, 'x'), (2, '/old'), (3, '/new'), (4, '/old'), (4, '/old'), (5, '/old'), (6, '/new')");
  migrate();
  sql("DELETE FROM t WHERE n IN (1, 5); VACUUM");
  ASSERT_EQ(sql("SELECT rowid FROM t WHERE n = 3"), "2");
  EXPECT_EQ(undo(), Counts(3, 1));
  EXPECT_EQ(sql("SELECT * FROM t"), "2|/old 3|/new 4|/old 4|/old 6|/new");
}

TEST_F(Rows, UndoLeavesTheTwinOfADeletedRow) {
  sql("CREATE TABLE t(p); INSERT INTO t VALUES ('/old'), ('/new')");
  migrate();
  sql("DELETE FROM t WHERE rowid = 1");
  EXPECT_EQ(undo(), Counts(0, 1));
}

TEST_F(Rows, UndoOutlivesANewColumnAndADroppedTable) {
  sql("CREATE TABLE t(p); CREATE TABLE u(p); INSERT INTO t VALUES ('/old');"
      "INSERT INTO u VALUES ('/old')");
  migrate();
  sql("ALTER TABLE t ADD COLUMN extra DEFAULT 3; DROP TABLE u");
  EXPECT_EQ(undo(), Counts(1, 1));
  EXPECT_EQ(sql("SELECT * FROM t"), "/old|3");
}

}  // namespace
}  // namespace paths_align::store::sqlite
