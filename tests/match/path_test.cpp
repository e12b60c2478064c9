#include "match/path.h"

#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

namespace paths_align::match {
namespace {

using Examples = std::vector<std::pair<std::string, std::string>>;

std::string text_of(const std::optional<Path>& path) { return path ? path->text() : "none"; }

Path path(std::string_view text) { return Path::parse(text).value(); }

TEST(Path, IsParsedToItsUsualText) {
  const Examples examples = {{"/", "/"},
                             {"//a//b/./c/../", "/a/b"},
                             {"/..", "/"},
                             {R"(/a\b)", R"(/a\b)"},
                             {"d:", R"(d:\)"},
                             {R"(D:/a\\b/)", R"(D:\a\b)"},
                             {R"(D:\a\..\..)", R"(D:\)"},
                             {R"(\\?\D:\a)", R"(D:\a)"},
                             {"//?/D:/a", R"(D:\a)"},
                             {R"(\\nas\team\)", R"(\\nas\team)"},
                             {R"(\\?\UNC\nas\team\a\..\..)", R"(\\nas\team)"}};
  for (const auto& [text, usual] : examples) EXPECT_EQ(text_of(Path::parse(text)), usual) << text;
  for (const char* text :
       {"", "a/b", "~/a", "D:a", R"(\a)", R"(\\nas)", R"(\\?\x)", R"(\\.\pipe\x)"}) {
    EXPECT_EQ(text_of(Path::parse(text)), "none") << text;
  }
}

TEST(Path, ComparesAsTheMatcherDoes) {
  EXPECT_TRUE(path("/café").same_as(path("/cafe\u0301")));
  EXPECT_FALSE(path("/a").same_as(path("/A")));
  EXPECT_TRUE(path(R"(D:\Проект)").same_as(path("d:/ПРОЕКТ")));
  EXPECT_FALSE(path(R"(D:\sıra)").same_as(path(R"(D:\sira)")));
  EXPECT_TRUE(path("/").contains(path("/a")));
  EXPECT_TRUE(path(R"(\\NAS\team)").contains(path(R"(\\nas\Team\a)")));
  EXPECT_FALSE(path("/a").contains(path("/ab")));
  EXPECT_FALSE(path("/").contains(path(R"(D:\a)")));
  EXPECT_FALSE(path("/a/b").contains(path("/a")));
}

TEST(Path, IsCutJoinedAndMoved) {
  EXPECT_EQ(path("/a/b").without_last(2).text(), "/");
  EXPECT_EQ(path(R"(D:\a\b)").without_last(2).text(), R"(D:\)");
  EXPECT_EQ(path("D:").joined("a/b").text(), R"(D:\a\b)");
  EXPECT_EQ(path("/a").joined("").text(), "/a");
  EXPECT_EQ(text_of(path(R"(d:\A\b)").moved(path(R"(D:\a)"), path("/"))), "/b");
  EXPECT_EQ(text_of(path("/a/b").moved(path("/a"), path(R"(\\h\s)"))), R"(\\h\s\b)");
  EXPECT_EQ(text_of(path("/ab").moved(path("/a"), path("/c"))), "none");
}

TEST(Path, MayBeAWholeTextOrUri) {
  const Examples examples = {{"/a b", "/a b"},
                             {"/a\n/b", "none"},
                             {"see /a", "none"},
                             {"//nas/team/a", R"(\\nas\team\a)"},
                             {"//a//b", "/a/b"},
                             {"// a/b", "/ a/b"},
                             {"file:///a%20b#L1", "/a b"},
                             {"file://localhost/a", "/a"},
                             {"FILE:///d%3A/a", R"(d:\a)"},
                             {"file://nas/team/a", R"(\\nas\team\a)"},
                             {"file:a", "none"}};
  for (const auto& [text, whole] : examples) EXPECT_EQ(text_of(whole_path(text)), whole) << text;
}

}  // namespace
}  // namespace paths_align::match
