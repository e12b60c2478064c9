#include <string>
#include <vector>

#include "store/kinds/kinds_test.h"

namespace paths_align::harness {
namespace {

using Data = KindsTest;
using Paths = std::vector<std::string>;

std::string repeated(std::string_view piece, std::size_t size) {
  std::string text;
  while (text.size() < size) text += piece;
  return text;
}

TEST_F(Data, LargeTextGivesTheSameResultInBlocks) {
  const std::string filler = repeated("😀 /a/older words", 4000);
  for (const std::string end : {"\r\n", ","}) {
    std::string before;
    std::string after;
    while (before.size() < (end == "," ? 5U << 20 : 600U << 10)) {
      before.append(filler).append(" /a/old/x").append(end);
      after.append(filler).append(" /新/x").append(end);
    }
    if (end != ",") before = utf16(before, false);
    if (end != ",") after = utf16(after, false);
    EXPECT_TRUE(plan("a.log", before, "/a/old", "/新").bytes == after);
  }
}

TEST_F(Data, AChangeKnowsItsLineAndItsKey) {
  policy_.collect_changes = true;
  const std::string lines = repeated("0123456\n", 2 << 20);
  EXPECT_EQ(plan("a.log", lines + "/old", "/old", "/new").outcome.changes.at(0).line,
            (2U << 17) + 1);
  const store::Change change =
      plan("a.toml", "[[a]]\n[[a]]\nb = [1, '/old']", "/old", "/new").outcome.changes.at(0);
  EXPECT_EQ(change.pointer, "/a/1/b/1");
  EXPECT_EQ(change.line, 3U);
}

TEST_F(Data, AnUnknownNameIsJsonOnlyIfItIsMeantAsJson) {
  expect_rewrite("a.x", "/old", "D:\\n", "// note\n[1, \"/old\"]", "// note\n[1, \"D:\\\\n\"]");
  expect_rewrite("a.x", "/old", "D:\\n", "[INFO] \"/old\"", "[INFO] \"D:\\n\"");
  expect_rewrite("a.x", "/old", "D:\\n", "{{ x }} /old", "{{ x }} D:/n");
}

TEST_F(Data, ACommandIsQuotedInSettingsButNotInHistory) {
  const std::string text = R"({"command": "/old/run", /* note */})";
  for (const char* const name : {"tasks.json", "settings.local.json", "compile_commands.json"}) {
    expect_rewrite(name, "/old", "/a b", text, R"({"command": "\"/a b/run\"", /* note */})");
  }
  EXPECT_EQ(plan("step.json", text, "/old", "/a b").bytes,
            R"({"command": "/a b/run", /* note */})");
}

TEST_F(Data, APolicyTakesSomeFields) {
  policy_.skip_keys = {"thinking"};
  policy_.take = {{.fields = {{"projects", "*"}, {"cwd"}}}, {{{"log"}}, {"type"}, {"x"}}};
  expect_rewrite("a.toml", "/old", "/new",
                 "cwd='/old'\nlog='/old'\n[projects.'/old']\na='/old'\nthinking.b='/old'",
                 "cwd='/new'\nlog='/old'\n[projects.'/new']\na='/new'\nthinking.b='/old'");
  expect_rewrite("a.yaml", "/old", "/new", "log: /old\ntype: x\n---\nlog: /old\ntype: y",
                 "log: /new\ntype: x\n---\nlog: /old\ntype: y");
}

TEST_F(Data, AnExistingTableMayWin) {
  const std::string tables = "[p.'/old']\na='/old'\n[p.'/old'.b]\n[p.\"/new\"]\n";
  const PlannedFile conflict = plan("a.toml", tables, "/old", "/new");
  EXPECT_EQ(conflict.bytes, "[p.'/old']\na='/new'\n[p.'/old'.b]\n[p.\"/new\"]\n");
  EXPECT_EQ(conflict.outcome.problems.size(), 1U);

  policy_.keep_existing_rows = true;
  const PlannedFile kept = plan("a.toml", tables + "[p.'/old/sub']", "/old", "/new");
  EXPECT_EQ(kept.bytes, tables + "[p.'/new/sub']");
  EXPECT_EQ(kept.outcome.notes.size(), 1U);
  EXPECT_TRUE(kept.outcome.problems.empty());
}

TEST_F(Data, TomlCopesWithAnAccentWhereBlanksMayStand) {
  expect_rewrite("a.toml", "/old", "/new", "a = \"\"\"\\\n é /old\"\"\"",
                 "a = \"\"\"\\\n é /new\"\"\"");
  EXPECT_EQ(plan("a.toml", "a = '/old' é", "/old", "/new").outcome.problems.at(0).kind,
            ProblemKind::invalid_toml);
}

TEST_F(Data, DeepNestingIsALimitAndNoCrash) {
  for (const auto& [name, opener] :
       {std::pair{"a.toml", "a."}, {"a.yaml", "- "}, {"a.xml", "<a>"}}) {
    const PlannedFile planned = plan(name, repeated(opener, 99999) + "'/old'", "/old", "/new");
    EXPECT_EQ(planned.outcome.problems.at(0).kind, ProblemKind::limit);
  }
}

TEST_F(Data, EachKindListsItsPaths) {
  const auto paths = [&](const char* name, const char* text) {
    return plan(name, text, "/x", "/y").paths;
  };
  EXPECT_EQ(paths("a.txt", "/a b\r\n// c\nk = /d\nsee `/e`, or /f"), (Paths{"/a b", "/d", "/e"}));
  EXPECT_EQ(paths("a.csv", "n,\"/a,b\",/c"), (Paths{"/a,b", "/c"}));
  EXPECT_EQ(paths("a.toml", "'/a' = \"C:\\\\b\""), (Paths{"/a", "C:\\b"}));
  EXPECT_EQ(paths("a.yaml", "k: [/a, b]"), Paths{"/a"});
  EXPECT_EQ(paths("a.xml", "<a b='/R&amp;D'>/c</a>"), (Paths{"/R&D", "/c"}));
  EXPECT_EQ(paths("a.sh", "#!/bin/sh\nA='/a b'"), (Paths{"/bin/sh", "/a b"}));
  EXPECT_EQ(paths("a.bat", "set A=C:\\a"), Paths{"C:\\a"});
  EXPECT_EQ(paths("CMakeCache.txt", "A:PATH=/a"), Paths{"/a"});
}

}  // namespace
}  // namespace paths_align::harness
