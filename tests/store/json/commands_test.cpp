// Policy::quote_commands: a hook either still runs or is reported.
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "store/json/harness.h"
#include "store/json_string.h"

namespace paths_align {
namespace {

const std::string kUnsafe = "(unsafe)";

struct Example {
  std::string before;
  std::string after;
};

std::string hook(const std::string& command) {
  std::string text = R"({"command":")";
  store::json::append_encoded(text, command, {});
  return text + "\"}";
}

void expect_commands(const std::string& from, const std::string& to,
                     const std::vector<Example>& examples) {
  const match::Matcher matcher = harness::moving(from, to);
  for (const auto& [before, after] : examples) {
    SCOPED_TRACE(before);
    const harness::Result result =
        harness::rewrite(hook(before), matcher, {.quote_commands = true});
    EXPECT_EQ(result.bytes, hook(after == kUnsafe ? before : after));
    ASSERT_EQ(result.outcome.problems.size(), after == kUnsafe ? 1U : 0U);
    for (const auto& problem : result.outcome.problems)
      EXPECT_EQ(problem.kind, ProblemKind::unsafe_command);
    EXPECT_EQ(harness::rewrite(result.bytes, matcher, {.quote_commands = true}).bytes,
              result.bytes);
  }
}

TEST(Commands, APlainNewPathGetsNoQuotes) {
  expect_commands("/old", "/new/é", {{"eval /old/é.sh <<E", "eval /new/é/é.sh <<E"}});
}

TEST(Commands, QuotesGoAroundTheWholePath) {
  expect_commands(
      "/old", "/n w",
      {{"/old/hook.sh --fast", R"("/n w/hook.sh" --fast)"},
       {"cd /old && python3 /old/a.py>/old/log", R"(cd "/n w" && python3 "/n w/a.py">"/n w/log")"},
       {"lint --config=/old/c.toml -I/old", R"(lint --config="/n w/c.toml" -I"/n w")"},
       {"PATH=/old/a:/old/b:$PATH x", R"(PATH="/n w/a":"/n w/b":$PATH x)"},
       {"tool -c /old/c.toml", R"(tool -c "/n w/c.toml")"},
       {"x # it's\n/old/y", "x # it's\n\"/n w/y\""},
       {"open file:///old/a", "open file:///n%20w/a"}});
}

TEST(Commands, GlobsVariablesAndEscapesStayOutside) {
  expect_commands("/old", "/n w",
                  {{"cat /old/logs/*.txt", R"(cat "/n w/logs/"*.txt)"},
                   {"cat /old/$NAME/a", R"(cat "/n w/"$NAME/a)"},
                   {R"(cat /old/a\ b)", R"(cat "/n w/a"\ b)"},
                   {"cat /old/'a b'", R"(cat "/n w/"'a b')"}});
}

TEST(Commands, QuotesThatSufficeStay) {
  expect_commands(
      "/old", "/n w",
      {{R"("/old/a" '/old/b')", R"("/n w/a" '/n w/b')"},
       {R"(echo "saved in /old/a")", R"(echo "saved in /n w/a")"},
       {R"(tool -c "/old/c.toml")", R"(tool -c "/n w/c.toml")"},
       {R"x(echo "$(cat /old/a)" `/old/b`)x", R"x(echo "$(cat "/n w/a")" `"/n w/b"`)x"}});
}

TEST(Commands, TheKindOfQuoteSuitsTheNewPath) {
  expect_commands("/old", "/a$b",
                  {{"/old/x", "'/a$b/x'"},
                   {R"("/old/x" y)", R"("/a\$b/x" y)"},
                   {R"("/old/$X")", R"("/a\$b/$X")"},
                   {R"(echo "in /old/x now")", R"(echo "in /a\$b/x now")"}});
  expect_commands("/old", "/kim's",
                  {{"/old/x", R"("/kim's/x")"}, {"'/old/x'", R"('/kim'"'"'s/x')"}});
  expect_commands("/old", "/kim's $x", {{"/old/x", R"('/kim'"'"'s $x/x')"}});
}

TEST(Commands, AShellsScriptIsQuotedInside) {
  expect_commands("/old", "/n w",
                  {{"sh -c '/old/x --y'", R"(sh -c '"/n w/x" --y')"},
                   {R"(/bin/bash -lc "cd /old && x")", R"(/bin/bash -lc "cd \"/n w\" && x")"},
                   {R"(sh -c '"/old/x"' /old)", R"(sh -c '"/n w/x"' "/n w")"},
                   {R"(sh -c "\"/old/x\"")", R"(sh -c "\"/n w/x\"")"},
                   {"bash /old/x -c /old/y", R"(bash "/n w/x" -c "/n w/y")"},
                   {"bash -o pipefail -c /old/x", R"(bash -o pipefail -c '"/n w/x"')"},
                   {"su kim -c /old/x", R"(su kim -c '"/n w/x"')"},
                   {"eval x >/old/log", R"(eval x >"/n w/log")"},
                   {"ssh host x </old/in", R"(ssh host x <"/n w/in")"},
                   {"sh -c /old/x", R"(sh -c '"/n w/x"')"},
                   {R"(sh -c 'sh -c "/old/x"')", R"(sh -c 'sh -c "\"/n w/x\""')"}});
  expect_commands("/old", "/kim's", {{"sh -c '/old/x'", R"(sh -c '"/kim'"'"'s/x"')"}});
}

TEST(Commands, WhatIsReadAgainIsQuotedTwiceOrReported) {
  expect_commands("/old", "/n w",
                  {{"eval /old/x", R"(eval '"/n w/x"')"},
                   {"sudo ssh host 'ls /old'", kUnsafe},
                   {"D=/old; $D/run", kUnsafe},
                   {R"(D=/old; "$D/run")", R"(D="/n w"; "$D/run")"},
                   {"sh <<E\n/old/x\nE", kUnsafe},
                   {R"x(python -c "system('ls /old')")x", kUnsafe},
                   {R"x(python -c "open('/old/x')")x", R"x(python -c "open('/n w/x')")x"}});
}

TEST(Commands, WindowsArgumentsAreQuotedButProgramsAreReported) {
  expect_commands(R"(D:\old)", R"(E:\n w)",
                  {{R"(python D:\old\*.py -v)", R"(python "E:\n w\*.py" -v)"},
                   {R"(& D:\old\a.ps1)", R"(& "E:\n w\a.ps1")"},
                   {R"(pwsh -File D:/old/a.ps1)", R"(pwsh -File "E:/n w/a.ps1")"},
                   {R"("D:\old\a.exe" x)", R"("E:\n w\a.exe" x)"},
                   {"/d/old/a.sh", R"("/e/n w/a.sh")"},
                   {R"(D:\old\a.exe x)", kUnsafe},
                   {R"(x && D:\old\a.exe)", kUnsafe},
                   {R"(cmd /c D:\old\a.bat)", kUnsafe},
                   {R"(dir D:\old\a\)", kUnsafe}});
  expect_commands(R"(D:\old)", R"(E:\100%)", {{R"(type "D:\old\a")", kUnsafe}});
}

TEST(Commands, AMoveBetweenSystemsConvertsAndQuotes) {
  expect_commands(R"(D:\old)", "/n w", {{R"(node D:\old\a\b.js x)", R"(node "/n w/a/b.js" x)"}});
  expect_commands("/old", R"(E:\n w)", {{"node /old/a/b.js x", R"(node "E:\n w\a\b.js" x)"}});
}

TEST(Commands, OnlyWhatAShellReadsIsQuoted) {
  const match::Matcher matcher = harness::moving("/old", "/n w");
  const std::string before =
      R"([{"command":"/old/a","args":["/old"]},{"args":[],"command":"/old/b"},)"
      R"({"command":["/old/c"]},{"cwd":"/old"},{"command":"/old/d","x":{"args":[]}}])";
  const std::string after =
      R"([{"command":"/n w/a","args":["/n w"]},{"args":[],"command":"/n w/b"},)"
      R"({"command":["/n w/c"]},{"cwd":"/n w"},{"command":"\"/n w/d\"","x":{"args":[]}}])";
  const harness::Result result = harness::rewrite(before, matcher, {.quote_commands = true});
  EXPECT_EQ(result.bytes, after);
  EXPECT_EQ(result.outcome.replacements, 6U);
  EXPECT_EQ(harness::rewrite(hook("/old/a"), matcher).bytes, hook("/n w/a"));
  expect_commands("/o d", "/n w", {{"/o d/server", "/n w/server"}});
}

}  // namespace
}  // namespace paths_align
