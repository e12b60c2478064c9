#include <string>

#include "store/kinds/kinds_test.h"

// Exact results for the languages that tests/end_to_end cannot run everywhere.
namespace paths_align::harness {
namespace {

using Scripts = KindsTest;

TEST_F(Scripts, BatchQuotesArgumentsAndTheVariablesThatCarryThePath) {
  const auto expect = [&](std::string_view before, std::string_view after) {
    expect_rewrite("a.bat", "C:\\old", "D:\\R&D 5%", before, after);
  };
  expect(R"(cd /d C:\old\a && "C:\old\b.exe")", R"(cd /d "D:\R&D 5%%\a" && "D:\R&D 5%%\b.exe")");
  expect(R"(@echo C:\old)", R"(@echo D:\R^&D 5%%)");
  expect(R"(start C:\old\a.exe)", R"(start "" "D:\R&D 5%%\a.exe")");
  expect(R"(@for %%i in ("C:\old") do @set "V=%%~fi")",
         R"(@for %%i in ("D:\R&D 5%%") do @set "V=%%~fi")");
  expect("set V=C:\\old\r\nif x==x (set PATH=%v%\\Scripts;%PATH%)\r\nset A=1",
         "set \"V=D:\\R&D 5%%\"\r\nif x==x (set \"PATH=%v%\\Scripts;%PATH%\")\r\nset A=1");
  const PlannedFile refused = plan("a.bat", "set V=C:\\old\ncd %V%", "C:\\old", "D:\\R&D");
  EXPECT_EQ(refused.outcome.problems.at(0).kind, ProblemKind::unsafe_command);
}

TEST_F(Scripts, ALegacyCodePageIsWarnedOf) {
  EXPECT_EQ(plan("a.bat", "cd C:\\old", "C:\\old", "D:\\新").outcome.warnings.size(), 1U);
  EXPECT_EQ(plan("a.bat", "chcp 65001\ncd C:\\old", "C:\\old", "D:\\新").outcome.warnings.size(),
            0U);
  EXPECT_EQ(plan("a.ps1", "cd C:\\old", "C:\\old", "D:\\新").outcome.warnings.size(), 1U);
  EXPECT_EQ(plan("a.ps1", "\xEF\xBB\xBF cd C:\\old", "C:\\old", "D:\\新").outcome.warnings.size(),
            0U);
}

TEST_F(Scripts, PowerShellHasItsOwnEscapes) {
  const auto expect = [&](std::string_view before, std::string_view after) {
    expect_rewrite("a.ps1", "C:\\old", "D:\\it's $5’", before, after);
  };
  expect(R"($a = 'C:\old' <# it's #>; "C:\old\$b")",
         R"($a = 'D:\it''s $5’’' <# it's #>; "D:\it's `$5’\$b")");
  expect(R"(C:\old\a.exe -Path:C:\old\$b)", R"(& "D:\it's `$5’\a.exe" -Path:"D:\it's `$5’\$b")");
  expect("& C:\\old\\a.exe @'\nC:\\old\n'@", "& \"D:\\it's `$5’\\a.exe\" @'\nD:\\it's $5’\n'@");
}

TEST_F(Scripts, PowerShellWordsWithTypographicSignsAndNoPathStay) {
  expect_rewrite("a.ps1", "C:\\old", "D:\\new", "echo “done” –NoNewline …; cd C:\\old",
                 "echo “done” –NoNewline …; cd D:\\new");
}

TEST_F(Scripts, ABacktickInAnOpenSubstitutionIsNotUnderstood) {
  const std::string script = "a=`b $(c `d`)`\ncd /old\n";
  expect_rewrite("a.sh", "/old", "/new", script, "a=`b $(c `d`)`\ncd /new\n");
  EXPECT_EQ(plan("a.sh", script, "/old", "/a b").outcome.problems.at(0).kind,
            ProblemKind::unsafe_command);
}

TEST_F(Scripts, NushellFallsBackOnDoubleQuotes) {
  expect_rewrite("activate.nu", "/old", "/it's", "let a = '/old/v'; cd /old; r#'/old'#",
                 "let a = \"/it's/v\"; cd \"/it's\"; r#'/it's'#");
}

TEST_F(Scripts, AWindowsPathStaysOneInEachLanguage) {
  const auto expect = [&](const char* name, std::string_view before, std::string_view after) {
    expect_rewrite(name, "C:\\old", "D:\\new", before, after);
  };
  expect("activate", R"(V="C:\old\v" W=$(cygpath 'C:\old'))",
         R"(V="D:\new\v" W=$(cygpath 'D:\new'))");
  expect(".env", R"(A=C:\old\a)", R"(A=D:\new\a)");
  expect(".env", R"(A="C:\old\a")", R"(A='D:\new\a')");
  expect("a.py", R"(M = {'a': 'C:\\old\\a', "b": r"C:\old"})",
         R"(M = {'a': 'D:\\new\\a', "b": r"D:\new"})");
  expect("a.pth", "C:\\old\nimport a; a.b('C:\\\\old')", "D:\\new\nimport a; a.b('D:\\\\new')");
  expect("build.ninja", "build a: cc C$:\\old\\a.c", "build a: cc D$:\\new\\a.c");
}

TEST_F(Scripts, AShebangTakesPipsForm) {
  expect_rewrite("pip", "/old", "/a b", "#!/old/python\nimport a\n",
                 "#!/bin/sh\n'''exec' \"/a b/python\" \"$0\" \"$@\"\n' '''\nimport a\n");
  expect_rewrite("a.py", "C:\\old", "D:\\a b", "#!C:\\old\\python.exe\r\n",
                 "#!\"D:\\a b\\python.exe\"\r\n");
}

TEST_F(Scripts, OtherCodeEscapesTheQuoteAroundThePath) {
  expect_rewrite("a.js", "/old", "/it's", R"(f('/old/a', "/old") // it's /old)",
                 R"(f('/it\'s/a', "/it's") // it's /it's)");
}

TEST_F(Scripts, AVariableThatWouldBeSplitIsNamedWithItsLine) {
  const PlannedFile planned = plan("a.sh", "D=/old\nE=\"$D/x\"\ncd $E", "/old", "/a b");
  EXPECT_EQ(
      planned.outcome.problems.at(0).message,
      "line 1: /old stays, because the new path would be split at line 3, unless $E is put in "
      "double quotes there; edit the file by hand");
}

TEST_F(Scripts, GitRunsSomeOfItsSettings) {
  expect_rewrite(".git/config", "/old", "/a b",
                 "[core]\nhooksPath = /old/h\n[alias]\nx = !/old/x y",
                 "[core]\nhooksPath = /a b/h\n[alias]\nx = !\\\"/a b/x\\\" y");
}

TEST_F(Scripts, OnlyTheCommandsOfAMakefileGainQuotes) {
  expect_rewrite("Makefile", "/old", "/a b", "a:\r\n\t@cat /old/x\r\n\r\n\t$(CC) -I/old/i $<\r\n",
                 "a:\r\n\t@cat \"/a b/x\"\r\n\r\n\t$(CC) -I\"/a b/i\" $<\r\n");
  for (const char* other :
       {"ifdef A\n\tB = /old\nendif\n", "a: \\\n\t/old/a.c\n", "A := \\\n\t/old\n",
        "a:\n\tls $(wildcard /old/*)\n", "a:\n\techo 'x \\\n\t/old'\n"}) {
    EXPECT_EQ(plan("Makefile", other, "/old", "/a b").outcome.problems.size(), 1U) << other;
  }
  EXPECT_EQ(plan("Makefile", "a:\n\tls /old\n", "/old", "/a$b").outcome.problems.size(), 1U);
}

TEST_F(Scripts, ABuildFileIsRewrittenWhereItNeedsNoNewQuotes) {
  const std::string rule = "a.o: /old/a.c\n";
  expect_rewrite("Makefile", "/old", "/新", rule, "a.o: /新/a.c\n");
  EXPECT_EQ(plan("Makefile", "a.o: /a\\ b/a.c\n", "/a b", "/old").bytes, rule);
  EXPECT_EQ(plan("Makefile", rule, "/old", "/a b").outcome.problems.at(0).kind,
            ProblemKind::unsafe_command);

  expect_rewrite("build/CMakeCache.txt", "/old", "/a b", "A:PATH=/old\nCMAKE_C_FLAGS:STRING=-I/old",
                 "A:PATH=/a b\nCMAKE_C_FLAGS:STRING=-I\"/a b\"");
  expect_rewrite("build/a.cmake", "/old", "/a b", "set(A \"/old\")", "set(A \"/a b\")");
}

}  // namespace
}  // namespace paths_align::harness
