#include "match/matcher.h"

#include <gtest/gtest.h>

#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "match/finder.h"

namespace paths_align::match {
namespace {

Rule rule(const std::string& from, const std::string& to, std::vector<std::string> siblings = {}) {
  return {Path::parse(from).value(), Path::parse(to).value(), std::nullopt, std::move(siblings)};
}

std::string rewritten(const Matcher& matcher, const std::string& text) {
  Finder finder;
  finder.reset(matcher, text);
  std::vector<Finding> all;
  for (auto found = finder.next(); !found.empty(); found = finder.next()) {
    all.insert(all.end(), found.begin(), found.end());
  }
  std::string out;
  append_edited(out, text, 0, text.size(), all);
  return out;
}

TEST(Siblings, SettleWhatTextCannot) {
  const Matcher alone({{rule("/m/TV", "/n")}});
  const Matcher beside({{rule("/m/TV", "/n", {"TV Kids", "TV, café"})}});
  for (const std::string text :
       {"play /m/TV Kids/a", "in /m/TV Kids.", "in /m/TV, cafe\u0301 now"}) {
    EXPECT_NE(rewritten(alone, text), text);
    EXPECT_EQ(rewritten(beside, text), text);
  }
  EXPECT_EQ(rewritten(beside, "cp /m/TV Kidsx /m/TV kids /m/TV/a"), "cp /n Kidsx /n kids /n/a");
}

TEST(Siblings, AreComparedAsTheirSystemDoes) {
  const Matcher matcher({{rule(R"(D:\TV)", R"(E:\n)", {"tv Kids"})}});
  for (const std::string text : {R"(play d:\TV KIDS\a)", "play /mnt/d/tv kids/a"}) {
    EXPECT_EQ(rewritten(matcher, text), text);
  }
}

TEST(Siblings, CountAtEveryStage) {
  const Matcher matcher({{rule("/a", "/m")}, {rule("/m/TV", "/n", {"TV Kids"})}});
  EXPECT_EQ(rewritten(matcher, "cp /a/TV Kids/x /a/TV y"), "cp /m/TV Kids/x /n y");
}

// A log's strings are cut into lines, so a line must be judged alike with or without those before.
TEST(Quotes, OfOneLineTellNothingOfTheNext) {
  const Matcher matcher({{rule(R"(D:\TV)", R"(E:\n)")}});
  const std::string line = R"(l'D:\TV Kids')";
  EXPECT_EQ(rewritten(matcher, line), line);
  EXPECT_EQ(rewritten(matcher, "\"a\";D:\\TV\n" + line), "\"a\";E:\\n\n" + line);
}

TEST(Mentions, NeedAnOldPathOfTwoNames) {
  const Matcher matcher({{rule("/app", "/x"), rule("/a/b", "/y")}});
  EXPECT_EQ(rewritten(matcher, "@/app/c **/app/c** @/a/b/c **/a/b**"),
            "@/app/c **/app/c** @/y/c **/y**");
}

TEST(WholePaths, GetTheVerdictOfStoredText) {
  const std::vector<std::string> endings = {"",  "&D",  "'s", ",v2", " 2",   ";x",   "-old", ".",
                                            ")", "(1)", ":x", "é",   "、李", " - A", "%20",  "!"};
  const std::vector<std::string> roots = {"/srv/", R"(D:\)", R"(\\nas\team\)"};
  std::size_t moves = 0;
  constexpr std::uint32_t kSeeds = 2000;
  for (std::uint32_t seed = 0; seed < kSeeds; ++seed) {
    std::mt19937 random(seed);
    const auto pick = [&](const std::vector<std::string>& items) {
      return items[random() % items.size()];
    };
    const std::string from = pick(roots) + "R";
    const std::string to = pick(roots) + pick({"lab", "R&D", "R/v2"});
    const Matcher matcher({{rule(from, to, {"R:x"})}});
    Path path = Path::parse(from + pick({"", pick(endings)})).value();
    while (random() % 2 == 0) path = path.joined(pick({"a", "v2", "b c", "R&D"}));

    const std::string text = rewritten(matcher, path.text());
    const std::optional<Path> result = moved(matcher, path);
    ASSERT_EQ(result.has_value(), text != path.text()) << path.text();
    if (!result) continue;
    ++moves;
    if (Path::parse(from)->contains(path)) {
      ASSERT_EQ(result->text(), Path::parse(text).value().text());
    }
  }
  EXPECT_GT(moves, kSeeds / 3);
  EXPECT_FALSE(moved(Matcher({{rule("/srv/R", "/lab")}}), Path::parse("/srv/R&D").value()));
}

// Each would take minutes if a look-up cost as much as there are rules.
TEST(ManyStages, TakeLinearTime) {
  constexpr std::size_t kCount = 10'000;
  std::vector<Stage> chain;
  std::vector<Stage> funnel;
  std::vector<Stage> shuttle;
  for (std::size_t i = 0; i < kCount; ++i) {
    const std::string name = "/p" + std::to_string(kCount + i);
    chain.push_back({rule(name, "/p" + std::to_string(kCount + i + 1))});
    funnel.push_back({rule(name, "/new")});
    shuttle.push_back({i % 2 == 0 ? rule("/a", "/b") : rule("/b", "/a")});
  }
  EXPECT_EQ(rewritten(Matcher(std::move(chain)), "/p10000/x"), "/p20000/x");
  EXPECT_EQ(rewritten(Matcher(std::move(funnel)), "/p15000/x /new/y"), "/new/x /new/y");
  EXPECT_EQ(rewritten(Matcher(std::move(shuttle)), "/b/x"), "/a/x");
}

// Likewise if any rule read the text again for each path.
TEST(RepetitiveText, TakesLinearTime) {
  const Matcher matcher({{rule("/a/b", "/n/a/b", {"b c"})}});
  for (const char* piece : {"**/a/b", "@/a/b ", "%2Fa%2Fb", "x://%2Fa%2Fb/", "s:1:\"/a/b",
                            ",/a/b c", "9:/a/b", "/n/a/b", "vscode-remote://a", " /a/b ("}) {
    std::string text;
    for (int i = 0; i < 20'000; ++i) text += piece;
    EXPECT_GE(rewritten(matcher, text).size(), text.size()) << piece;
  }
}

}  // namespace
}  // namespace paths_align::match
