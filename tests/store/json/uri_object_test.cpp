#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "store/json/harness.h"

namespace paths_align {
namespace {

using harness::moving;
using harness::rewrite;
using nlohmann::json;

// One folder, and the URI object that VS Code saves for the file `a b/c#.ts` in it.
struct SavedFolder {
  std::string typed;
  std::string authority;
  std::string path;
  std::string native;
  std::string encoded;

  json object() const {
    const bool is_posix = typed.starts_with('/');
    return {{"$mid", 1},
            {"scheme", "file"},
            {"authority", authority},
            {"path", path + "/a b/c#.ts"},
            {"fsPath", native + (is_posix ? "/a b/c#.ts" : R"(\a b\c#.ts)")},
            {"external", "file://" + authority + encoded + "/a%20b/c%23.ts"}};
  }
};

TEST(UriObjects, ChangeAsAWholeBetweenAnyTwoKindsOfPath) {
  const std::vector<SavedFolder> folders = {
      {"/home/kim", "", "/home/kim", "/home/kim", "/home/kim"},
      {"/srv/zoë 5%", "", "/srv/zoë 5%", "/srv/zoë 5%", "/srv/zo%C3%AB%205%25"},
      {R"(C:\Users\kim)", "", "/C:/Users/kim", R"(C:\Users\kim)", "/C:/Users/kim"},
      {R"(D:\My Shop)", "", "/D:/My Shop", R"(D:\My Shop)", "/D:/My%20Shop"},
      {R"(\\nas\team\x)", "nas", "/team/x", R"(\\nas\team\x)", "/team/x"},
      {R"(\\box\team\x)", "box", "/team/x", R"(\\box\team\x)", "/team/x"}};
  for (const SavedFolder& from : folders) {
    for (const SavedFolder& to : folders) {
      if (&from == &to) continue;
      const match::Matcher rules = moving(from.typed, to.typed);
      const auto both = [](const SavedFolder& folder) {
        return json{"é", folder.object(), folder.object().dump()}.dump();
      };
      const auto result = rewrite(both(from), rules);
      EXPECT_EQ(result.bytes, both(to));
      EXPECT_EQ(result.outcome.near_misses, 0U) << result.bytes;
      EXPECT_EQ(rewrite(both(from), rules, {.use_filter = false}).bytes, result.bytes);
      EXPECT_EQ(rewrite(result.bytes, rules).outcome.replacements, 0U) << result.bytes;
    }
  }
}

TEST(UriObjects, KeepEachFieldsOwnForm) {
  const std::string before =
      R"({"fsPath":"c:\\old\\a","_sep":1,"external":"file:///c%3A/old/a","path":"/C:/old/a","scheme":"file"})";
  EXPECT_EQ(
      rewrite(before, moving(R"(C:\old)", R"(D:\)")).bytes,
      R"({"fsPath":"d:\\a","_sep":1,"external":"file:///d%3A/a","path":"/D:/a","scheme":"file"})");
  EXPECT_EQ(rewrite(R"({"path":"/old","scheme":"file"})", moving("/old", R"(\\nas\s)")).bytes,
            R"({"path":"/s","authority":"nas","scheme":"file"})");
  EXPECT_EQ(rewrite(R"({"$mid":1,"external":"git:/old/a?x","path":"/old/a","scheme":"git"})",
                    moving("/old", R"(D:\n n)"))
                .bytes,
            R"({"$mid":1,"external":"git:/D:/n%20n/a?x","path":"/D:/n n/a","scheme":"git"})");
}

TEST(UriObjects, SpareAFieldThatNamesAnotherPlace) {
  const match::Matcher rules = moving("/home/kim/shop", "/srv/store");
  for (const std::string field :
       {R"("path":"/home/lee/a.ts")", R"("path":"/home/kim/shop-old/a.ts")",
        R"("fsPath":"/home/kim/shop-old/a.ts")", R"("_fsPath":"c:\\shop\\a.ts")",
        R"("authority":"nas")"}) {
    const std::string start = "{" + field + R"(,"scheme":"file","authority":"","path":)";
    for (const bool use_filter : {true, false}) {
      EXPECT_EQ(
          rewrite(start + R"("/home/kim/shop/a.ts"})", rules, {.use_filter = use_filter}).bytes,
          start + R"("/srv/store/a.ts"})");
    }
  }
  EXPECT_EQ(
      rewrite(R"({"fsPath":"/home/kim/shop/b/a.ts","scheme":"file","path":"/home/kim/shop/a.ts"})",
              rules)
          .bytes,
      R"({"fsPath":"/srv/store/b/a.ts","scheme":"file","path":"/srv/store/a.ts"})");
}

std::string remote_object(const std::string& authority, const std::string& name) {
  return json{{"scheme", "vscode-remote"},
              {"authority", authority},
              {"path", "/home/" + name + "/a"},
              {"fsPath", R"(\home\)" + name + R"(\a)"},
              {"external", "vscode-remote://" + authority + "/home/" + name + "/a"}}
      .dump();
}

TEST(UriObjects, InWslMoveOnlyToAnotherPosixPath) {
  const std::string before = remote_object("wsl+ubuntu", "kim");
  EXPECT_EQ(rewrite(before, moving("/home/kim", "/home/lee")).bytes,
            remote_object("wsl+ubuntu", "lee"));
  const auto left = rewrite(before, moving("/home/kim", R"(D:\kim)")).outcome;
  EXPECT_EQ(left.replacements, 0U);
  EXPECT_GT(left.near_misses, 0U);
}

TEST(UriObjects, OfAnotherMachineAreNearMisses) {
  for (const std::string& text :
       {remote_object("ssh-remote+box", "kim"),
        std::string(R"({"scheme":"https","authority":"x.org","path":"/home/kim/a"})")}) {
    const auto outcome =
        rewrite(text, moving("/home/kim", "/home/lee"), {.collect_changes = true}).outcome;
    EXPECT_EQ(outcome.replacements, 0U) << text;
    ASSERT_FALSE(outcome.changes.empty()) << text;
    EXPECT_EQ(outcome.changes.back().near_miss, "it is on another machine");
  }
  for (const char* text : {R"({"scheme":"file","authority":"nas","path":"/home/kim/a"})",
                           R"({"scheme":"file","path":"/home/kim, Lee/a"})"}) {
    const auto outcome = rewrite(text, moving("/home/kim", "/home/lee")).outcome;
    EXPECT_EQ(outcome.replacements, 0U) << text;
    EXPECT_EQ(outcome.near_misses, 1U) << text;
  }
}

TEST(UriObjects, AreNotJustAnyObjectWithAPath) {
  const match::Matcher rules = moving("/old", R"(D:\n)");
  EXPECT_EQ(rewrite(R"({"scheme":"Release","path":"/old/a"})", rules).bytes,
            R"({"scheme":"Release","path":"D:\\n\\a"})");
  EXPECT_EQ(
      rewrite(R"([{"path":"/old","u":{"scheme":"file","path":"/old"},"fsPath":"/old"},"/old"])",
              rules)
          .bytes,
      R"([{"path":"D:\\n","u":{"scheme":"file","path":"/D:/n"},"fsPath":"D:\\n"},"D:\\n"])");
}

TEST(UriObjects, AreListedOnceAndOnlyIfTheyAreHere) {
  const std::string text = R"([{"fsPath":"c:\\a b","path":"/c:/a b","scheme":"file"},)" +
                           remote_object("ssh", "k") + "]";
  std::vector<std::string> listed;
  store::json::Rewriter({}).visit_paths(harness::Padded(text).view(), [&](std::string_view path) {
    listed.push_back(match::whole_path(path).value().text());
  });
  ASSERT_EQ(listed.size(), 1U);
  EXPECT_EQ(listed[0].substr(1), R"(:\a b)");
}

}  // namespace
}  // namespace paths_align
