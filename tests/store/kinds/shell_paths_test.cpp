// The shell reader on seeded nonsense. Real shells judge its results in tests/end_to_end.
#include "store/script/shell_paths.h"

#include <gtest/gtest.h>

#include <array>
#include <random>
#include <string>
#include <string_view>

namespace paths_align::store::script {
namespace {

constexpr auto kPieces = std::to_array<std::string_view>({"/h/old",
                                                          "/h/old",
                                                          "/h/old/a",
                                                          "~/old",
                                                          "$HOME/old",
                                                          "\"$HOME\"/old",
                                                          "%USERPROFILE%\\old",
                                                          " ",
                                                          " ",
                                                          " ",
                                                          "\"",
                                                          "'",
                                                          "\\",
                                                          "`",
                                                          "$(",
                                                          "(",
                                                          ")",
                                                          "${A:-",
                                                          "${A#",
                                                          "}",
                                                          "$A",
                                                          "A=",
                                                          ";",
                                                          "&",
                                                          "|",
                                                          ">",
                                                          "<<E",
                                                          "\nE\n",
                                                          "\n",
                                                          "#",
                                                          ":",
                                                          "!",
                                                          "-",
                                                          "@",
                                                          "*",
                                                          "/",
                                                          "x",
                                                          "$'",
                                                          "eval ",
                                                          "sh -c ",
                                                          "echo ",
                                                          "cat ",
                                                          "ssh ",
                                                          "Read(",
                                                          "file://",
                                                          "[dev]"});

std::string after(const match::Matcher& rules, const std::string& code, Shell shell) {
  const ShellPaths paths = find_in_shell(rules, code, shell);
  std::size_t end = 0;
  for (const match::Finding& finding : paths.findings) {
    EXPECT_TRUE(end <= finding.head.begin && finding.head.begin <= finding.end()) << code;
    end = finding.end();
  }
  EXPECT_LE(end, code.size()) << code;
  // As in a hook, which changes as a whole or not at all.
  if (!paths.obstacles.empty()) return code;
  std::string result;
  match::append_edited(result, code, 0, code.size(), paths.findings);
  return result;
}

TEST(ShellPaths, ASecondRunChangesNothing) {
  std::mt19937 random(1);
  for (const char* to : {"/h/new", "/h/n w", "/n's $w", "/h/old/v 2", R"(D:\n w)"}) {
    const match::Matcher rules({{{.from = match::Path::parse("/h/old").value(),
                                  .to = match::Path::parse(to).value(),
                                  .home = match::Path::parse("/h")}}});
    for (int round = 0; round < 2000; ++round) {
      std::string code;
      for (auto count = 1 + random() % 8; count > 0; --count)
        code += kPieces[random() % kPieces.size()];
      const Shell shell = std::array{Shell::sh, Shell::any, Shell::fish, Shell::csh}[round % 4];
      const std::string once = after(rules, code, shell);
      EXPECT_EQ(after(rules, once, shell), once) << "FROM " << code;
    }
  }
}

}  // namespace
}  // namespace paths_align::store::script
