// Paths that begin with `~`, `$HOME` and their like.
#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "match/finder.h"

namespace paths_align::match {
namespace {

Matcher from_home(const std::string& home, const std::string& from, const std::string& to) {
  return Matcher({{{.from = Path::parse(from).value(),
                    .to = Path::parse(to).value(),
                    .home = Path::parse(home)}}});
}

// With the filter, as the stores ask.
std::string after(const Matcher& matcher, const std::string& text) {
  if (!matcher.filter().passes(text)) return text;
  std::string out;
  append_edited(out, text, 0, text.size(), Finder().find_all(matcher, text));
  return out;
}

void expect_after(const Matcher& matcher,
                  const std::vector<std::pair<std::string, std::string>>& examples) {
  for (const auto& [before, wanted] : examples) {
    EXPECT_EQ(after(matcher, before), wanted);
    EXPECT_EQ(after(matcher, wanted), wanted);
  }
}

TEST(Home, EverySignStaysWithinItAndGoesOutsideIt) {
  const Matcher within = from_home("/home/kim", "/home/kim/code/shop", "/home/kim/store");
  const Matcher out = from_home("/home/kim", "/home/kim/code/shop", "/srv/store");
  for (const std::string sign :
       {"~", "$HOME", "${HOME}", "\"$HOME\"", "$(HOME)", "$$HOME", "${userHome}", "$USER_HOME$",
        "%h", "${env:HOME}", "{env:HOME}", "$env:USERPROFILE"}) {
    expect_after(within, {{"cd " + sign + "/code/shop/a", "cd " + sign + "/store/a"}});
    expect_after(out, {{"A=" + sign + "/code/shop", "A=/srv/store"}});
  }
  for (const std::string sign : {"%USERPROFILE%", "%UserProfile%", "$Env:UserProfile", "~"}) {
    expect_after(within, {{sign + R"(\code\shop\a)", sign + R"(\store\a)"}});
    expect_after(out, {{sign + R"(\\code\\shop\\a)", "/srv/store/a"}});
  }
}

TEST(Home, OnWindowsTakesAnyCaseAndEitherSeparator) {
  const std::string home = R"(C:\Users\kim)";
  expect_after(from_home(home, home + R"(\shop)", R"(c:\users\KIM\a\b)"),
               {{R"(%USERPROFILE%\SHOP\x)", R"(%USERPROFILE%\a\b\x)"}, {"~/shop/x", "~/a/b/x"}});
  expect_after(from_home(home, home + R"(\shop)", R"(D:\a\b)"),
               {{R"(%USERPROFILE%\shop\x)", R"(D:\a\b\x)"},
                {"~/shop/x", "D:/a/b/x"},
                {"Read(~/shop/x)", "Read(//d/a/b/x)"}});
}

TEST(Home, TheFilterFindsShortAndForeignNames) {
  expect_after(from_home("/home/kim", "/home/kim/a", "/home/kim/b"), {{"~/a/x", "~/b/x"}});
  expect_after(from_home("/home/kim", "/home/kim/项目", "/srv/b"), {{"~/项目/x", "/srv/b/x"}});
}

TEST(Home, BeginsWhereAPathMay) {
  expect_after(from_home("/home/kim", "/home/kim/shop", "/srv/b"),
               {{"PATH=$PATH:~/shop:/bin:~/shop", "PATH=$PATH:/srv/b:/bin:/srv/b"},
                {"gitdir:~/shop/ gitdir/i:~/shop/", "gitdir:/srv/b/ gitdir/i:/srv/b/"},
                {"see @~/shop/a.md", "see @/srv/b/a.md"},
                {"ExecStart=-%h/shop/a", "ExecStart=-/srv/b/a"},
                {"${D:-$HOME/shop}", "${D:-/srv/b}"},
                {R"("~\/shop\/a")", R"("\/srv\/b\/a")"},
                {"file://$USER_HOME$/shop/a", "file:///srv/b/a"}});
}

TEST(Home, LookAlikesStay) {
  const Matcher matcher = from_home("/home/kim", "/home/kim/shop", "/srv/b");
  for (const std::string text :
       {"~/shop2", "~/x/shop", "~lee/shop", "/a/~/shop", "a~/shop", "$JAVA_HOME/shop", "$home/shop",
        "/mnt$HOME/shop", "scp a server:~/shop", "kim@dir:~/shop", "$HOST:~/shop",
        "import a from '~/shop/a'", R"(<a href="~/shop/a">)", R"("~/shop data")"}) {
    EXPECT_EQ(after(matcher, text), text);
  }
}

TEST(Home, StaysIfItMovesItselfOrIsNotGiven) {
  const auto rule = [](const char* from, const char* to, const char* home) {
    return Rule{.from = *Path::parse(from), .to = *Path::parse(to), .home = Path::parse(home)};
  };
  expect_after(Matcher({{rule("/home/kim/shop", "/srv/b", "")}}), {{"~/shop", "~/shop"}});
  expect_after(Matcher({{rule("/home/kim", "/home/lee", ""),
                         rule("/home/kim/shop", "/srv/b", "/home/kim")}}),
               {{"~/a /home/kim/a ~/shop", "~/a /home/lee/a /srv/b"}});
}

TEST(Home, ANewPathInsideTheOldIsNotMovedAgain) {
  expect_after(from_home("/home/kim", "/home/kim/shop", "/home/kim/shop/v2"),
               {{"~/shop/a ~/shop/v2/b", "~/shop/v2/a ~/shop/v2/b"}});
}

TEST(Home, APermissionRuleGetsTwoSlashesAndNoWildcards) {
  expect_after(from_home("/home/kim", "/home/kim/shop", "/srv/a [1]"),
               {{"Read(~/shop/.env)", R"(Read(//srv/a \[1\]/.env))"},
                {"Edit(//home/kim/shop/**)", R"(Edit(//srv/a \[1\]/**))"},
                {"Bash(~/shop/run:*)", "Bash(/srv/a [1]/run:*)"}});
  expect_after(from_home("/home/kim", "/home/kim/a [1]", "/home/kim/b [2]"),
               {{R"(Read(~/a \[1\]/.env))", R"(Read(~/b \[2\]/.env))"}});
}

}  // namespace
}  // namespace paths_align::match
