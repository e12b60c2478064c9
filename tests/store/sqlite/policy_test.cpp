// What a policy and a profile's row rules make of a database.

#include "store/sqlite/database_fixture.h"

namespace paths_align::store::sqlite {
namespace {

using Policies = DatabaseTest;
using Texts = std::vector<std::string>;

TEST_F(Policies, ATextBlobIsALeftoverUnlessBlobsAreAskedFor) {
  sql("CREATE TABLE t(p PRIMARY KEY); INSERT INTO t VALUES (CAST('/old/é' AS BLOB))");
  const Outcome outcome = migrate();
  EXPECT_EQ(outcome.replacements, 0U);
  EXPECT_NE(outcome.leftover.value_or(Leftover()).remedy.find("--blobs"), std::string::npos);
  EXPECT_EQ(listed_paths(), Texts());

  policy_.blobs = true;
  EXPECT_FALSE(migrate().leftover);
  EXPECT_EQ(sql("SELECT p, typeof(p) FROM t"), "/new/é|blob");
  EXPECT_EQ(listed_paths(), Texts{"/new/é"});
  EXPECT_EQ(undo(), Counts(1, 0));
  EXPECT_EQ(sql("SELECT p, typeof(p) FROM t"), "/old/é|blob");
}

TEST_F(Policies, ABinaryBlobIsAlwaysALeftover) {
  policy_.blobs = true;
  // `/old/a` after a length, after a length that is a letter, before a stray byte, and in UTF-16.
  for (const std::string hex :
       {"0A062F6F6C642F61", "01672F6F6C642F61", "2F6F6C642F61FF", "2F006F006C0064002F006100"}) {
    sql("DROP TABLE IF EXISTS t; CREATE TABLE t(p); INSERT INTO t VALUES (x'" + hex + "')");
    const Outcome outcome = migrate();
    EXPECT_EQ(outcome.leftover.value_or(Leftover()).kind, "binary BLOB") << hex;
    EXPECT_EQ(outcome.leftover.value_or(Leftover()).remedy.find("--blobs"), std::string::npos);
    EXPECT_EQ(sql("SELECT hex(p) FROM t"), hex);
  }
}

TEST_F(Policies, ABlobWithAnotherPathIsNoLeftover) {
  sql("CREATE TABLE t(p); INSERT INTO t VALUES (CAST('/older/a' AS BLOB)), (x'00FF'), (x''),"
      "(CAST(x'01' || '/older/a' AS BLOB))");
  EXPECT_FALSE(migrate().leftover);
}

TEST_F(Policies, TakeReachesTablesColumnsAndFieldsInsideAValue) {
  sql(R"(CREATE TABLE a(p, q); CREATE TABLE b(p, j); CREATE TABLE c(p);
         INSERT INTO a VALUES ('/old/1', '/old/2'); INSERT INTO c VALUES (CAST('/old' AS BLOB));
         INSERT INTO b VALUES ('/old/3', '{"cwd":"/old/4","text":"/old/5"}'), ('', '/old/6'))");
  policy_.take = {{.fields = {{"A"}, {"b", "J", "cwd"}, {"gone", "p"}}}};
  EXPECT_EQ(listed_paths(), (Texts{"/old/1", "/old/2", "/old/4"}));
  EXPECT_FALSE(migrate().leftover);
  EXPECT_EQ(sql("SELECT * FROM a; SELECT * FROM b"),
            R"(/new/1|/new/2 /old/3|{"cwd":"/new/4","text":"/old/5"} |/old/6)");
}

TEST_F(Policies, TakeChoosesRowsByAColumnOrByAFieldInsideOne) {
  sql(R"(CREATE TABLE t(k, p); CREATE TABLE u(k, p); INSERT INTO u VALUES ('mine', '/old');
         INSERT INTO t VALUES ('mine', '/old'), ('{"a":["mine"]}', '/old'), ('{"a":[]}', '/old'),
                              (NULL, '/old'))");
  policy_.take = {{.fields = {{"*", "p"}}, .where = {"t", "k"}, .values = {"mine"}},
                  {.fields = {{"t", "p"}}, .where = {"t", "k", "a", "*"}, .values = {"mine"}}};
  migrate();
  EXPECT_EQ(sql("SELECT p FROM t; SELECT p FROM u"), "/new /new /old /old /old");
}

TEST_F(Policies, TheRowThatHasTheNewPathAlreadyWins) {
  policy_.keep_existing_rows = true;
  for (const std::string constraint : {"UNIQUE", "UNIQUE ON CONFLICT REPLACE", "PRIMARY KEY"}) {
    sql("DROP TABLE IF EXISTS t; CREATE TABLE t(p " + constraint + ", v); INSERT INTO t VALUES" +
        "('/old/a', 1), ('/old/b', '/old/v'), ('/old/c', 2), ('/new/b', 3)");
    const Outcome outcome = migrate();
    EXPECT_EQ(outcome.replacements, 2U);
    EXPECT_EQ(outcome.changes.size(), 2U);
    EXPECT_EQ(outcome.notes.size(), 1U);
    EXPECT_EQ(sql("SELECT * FROM t ORDER BY rowid"), "/new/a|1 /old/b|/old/v /new/c|2 /new/b|3");

    sql("INSERT INTO t VALUES ('/old/c', 4)");
    EXPECT_EQ(undo(), Counts(1, 1));
    EXPECT_EQ(sql("SELECT * FROM t ORDER BY rowid"),
              "/old/a|1 /old/b|/old/v /new/c|2 /new/b|3 /old/c|4");
  }
}

TEST_F(Policies, RowRulesShareARecordWithThePaths) {
  sql("CREATE TABLE t(p PRIMARY KEY, line, offset, q);"
      "INSERT INTO t VALUES ('/old/a', 1, 10, '/old'), ('/x', 2, NULL, 'x'), ('/y', 3, 300, 'y')");
  row_rules_ = {{"T", {"line", "offset", "Q"}, [](Row& values) {
                   values[1] = SqlValue::integer(values[0].number * 100);
                   if (values[0].number == 1) values[2] = SqlValue::text("/old/set");
                 }}};
  EXPECT_EQ(migrate().replacements, 4U);
  EXPECT_EQ(sql("SELECT p, quote(offset), q FROM t"), "/new/a|100|/old/set /x|200|x /y|300|y");
  EXPECT_EQ(undo(), Counts(4, 0));
  EXPECT_EQ(sql("SELECT p, quote(offset), q FROM t"), "/old/a|10|/old /x|NULL|x /y|300|y");

  policy_.take = {Scope{}};
  EXPECT_EQ(migrate().replacements, 3U);
  EXPECT_EQ(sql("SELECT p FROM t WHERE line = 1"), "/old/a");
}

TEST_F(Policies, AMissingTableOrColumnIsNoticed) {
  sql("CREATE TABLE t(p, n); INSERT INTO t VALUES ('/old', 1), ('/x', 2)");
  {
    Snapshot database(path_);
    EXPECT_TRUE(database.has_columns("T", {"n", "P"}));
    EXPECT_FALSE(database.has_columns("t", {"p", "q"}));
    EXPECT_FALSE(database.has_columns("u", {}));
    EXPECT_TRUE(database.query("SELECT p FROM t WHERE n = ?", {SqlValue::integer(2)}) ==
                std::vector<Row>(1, {SqlValue::text("/x")}));
    EXPECT_THROW(database.query("DELETE FROM t"), Error);
  }
  row_rules_ = {{"t", {"q"}, [](Row& /*values*/) {}}};
  expect_refusal("database", "no column t/q");
  row_rules_[0].table = "u";
  expect_refusal("database", "no table u");
}

}  // namespace
}  // namespace paths_align::store::sqlite
