// The parts of select/ and drift/ that are text alone. The end-to-end tests cover the rest.
#include <gtest/gtest.h>

#include "drift/alias_table.h"
#include "drift/drift.h"
#include "drift/memory.h"
#include "select/glob.h"
#include "support/failure.h"
#include "support/text.h"

namespace paths_align::drift {
namespace {

using selection::GlobSet;

match::Path path(std::string_view text) { return match::Path::parse(text).value(); }

Step step(const char* source, std::string_view from, std::string_view to) {
  return {source, {{path(from), path(to)}}};
}

match::Path follow(const Chain& chain, const match::Path& start) {
  return destination(matcher_for(chain), start);
}

bool covers(const std::vector<std::string>& globs, std::string_view file) {
  return GlobSet(globs).covers(file, false);
}

TEST(Glob, ReadsAsInGitignore) {
  const std::vector<std::tuple<const char*, const char*, bool>> cases{
      {"step_*.json", "a/b/Step_1.JSON", true},
      {"step_*.json", "a/step_1.json.bak", false},
      {"/a.json", "a.json", true},
      {"/a.json", "x/a.json", false},
      {"./a.json", "a.json", true},
      {"x/*.json", "x/a.json", true},
      {"x/*.json", "x/y/a.json", false},
      {"x/*.json", "w/x/a.json", false},
      {"**/x/a", "x/a", true},
      {"**/x/a", "v/w/x/a", true},
      {"x/**/a", "x/a", true},
      {"x/**/a", "x/v/w/a", true},
      {"x/**", "x/v/a", true},
      {"x/**", "x", false},
      {"logs/", "a/logs/b", true},
      {"logs/", "a/logs", false},
      {"?.json", "对.json", true},
      {"?.json", "ab.json", false},
      {"[a-c]1", "B1", true},
      {"[!a-c]1", "B1", false},
      {"[]x]", "]", true},
      {"[[:digit:]]x", "7x", true},
      {"\\*", "*", true},
      {"\\*", "a", false},
      {"\\!a", "!a", true},
      {"a ", "a", true},
      {"É", "é", false}};
  for (const auto& [glob, file, wanted] : cases)
    EXPECT_EQ(covers({glob}, file), wanted) << glob << " " << file;
}

TEST(Glob, TheLastMatchDecides) {
  EXPECT_FALSE(covers({"*.json", "!draft*"}, "a/draft.json"));
  EXPECT_TRUE(covers({"!draft*", "*.json"}, "a/draft.json"));
}

TEST(Glob, ManyStarsDoNotExplode) {
  EXPECT_FALSE(covers({"*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*a*b"}, std::string(250, 'a')));
}

TEST(Glob, OneThatCanMatchNothingIsRefused) {
  for (const char* glob : {"", "/", "a//b", "../a", "[a"})
    EXPECT_THROW(GlobSet({glob}), Failure) << glob;
}

TEST(Glob, KnowsWhichFoldersAreWorthEntering) {
  const GlobSet globs({".vscode/*.json", "tools/**/hooks.json"});
  EXPECT_TRUE(globs.may_match_below(".vscode"));
  EXPECT_TRUE(globs.may_match_below("tools/a/b"));
  EXPECT_FALSE(globs.may_match_below(".vscode/cache"));
  EXPECT_FALSE(globs.may_match_below("src"));
}

TEST(StoredLocation, IsWhatPrecedesTheDialoguesPlace) {
  const Location current{path("/new"), path("/new/data/ws")};
  const auto stored =
      stored_location(path("D:\\Old\\DATA\\ws\\Agents\\1\\dialogue.json"), "agents/1", current);
  ASSERT_TRUE(stored && stored->root);
  EXPECT_EQ(stored->workspace.text(), "D:\\Old\\DATA\\ws");
  EXPECT_EQ(stored->root->text(), "D:\\Old");
  EXPECT_FALSE(stored_location(path("/old/data/ws/Agents/1"), "agents/1", current));
  EXPECT_FALSE(stored_location(path("/old/other/agents/1"), "agents/1", current).value().root);
}

TEST(Chain, FollowsEachStepOnceAndIsStable) {
  EXPECT_EQ(
      follow({step(kAlias, "/a", "/b"), step(kAlias, "/b/x", "D:\\c")}, path("/a/x/y")).text(),
      "D:\\c\\y");
  EXPECT_EQ(follow({step(kDrift, "/a", "/a/b")}, path("/a/b/x")).text(), "/a/b/x");
  EXPECT_EQ(follow({step(kDrift, "/a/b", "/a")}, path("/a/b/b")).text(), "/a/b/b");
  EXPECT_EQ(follow({step(kDrift, "/a", "/b")}, path("/a,x")).text(), "/a,x");
}

TEST(Chain, DoesNotGrowFromRetries) {
  const Chain boot{step(kDrift, "/r/1", "/r/2"), step(kAlias, "/a", "/b")};
  Chain chain = boot;
  extend(chain, boot);
  EXPECT_EQ(chain.size(), 2U);
  extend(chain, {step(kDrift, "/r/2", "/r/1")});
  extend(chain, boot);
  EXPECT_EQ(follow(chain, path("/r/1/x")).text(), "/r/2/x");
}

TEST(AliasTable, KeepsWhatItDoesNotUnderstand) {
  AliasTable table(
      "\xef\xbb\xbf{\"id\":123456789012345678901234567890,\"version\":1,\r\n"
      R"("aliases":[{"why":[1.50],"old":"D:/a/","new":"/b"}]})");
  table.apply({.record = Alias{path("/c"), path("/d")}}, [](const auto&) { return false; });
  const std::string text = table.text();
  EXPECT_TRUE(text.starts_with("\xef\xbb\xbf{\r\n  \"id\": 123456789012345678901234567890,\r\n"));
  EXPECT_NE(text.find("1.50"), std::string::npos);
  EXPECT_NE(text.find("\"D:/a/\""), std::string::npos);
  EXPECT_EQ(AliasTable(text).aliases().size(), 2U);
}

TEST(Memory, KeepsNamesThatAreNotUtf8) {
  Memory memory{.location = Location{std::nullopt, path("/a/100%\xff")}};
  memory.retries["x\n\xfe.json"] = {std::make_shared<Chain>(Chain{step(kArgument, "/a", "/b")}),
                                    ~Hash()};
  const Memory read = read_memory(to_text(memory)).value();
  EXPECT_EQ(read.location.value().workspace.text(), "/a/100%\xff");
  EXPECT_EQ(read.retries.at("x\n\xfe.json").fault, ~Hash());
  EXPECT_FALSE(read_memory(R"({"version": 1, "location": 3})"));
}

TEST(Printable, LeavesNothingThatSteersATerminal) {
  EXPECT_EQ(printable("D:\\项目 \033[2J\xc2\x9b\xff\xe2\x80\x8f\n"),
            "D:\\项目 \\u001b[2J\\u009b\\xff\\u200f↵");
}

}  // namespace
}  // namespace paths_align::drift
