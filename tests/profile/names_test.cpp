#include "profile/engine/names.h"

#include <gtest/gtest.h>

#include <string>

#include "profile/builtin/profiles.h"
#include "profile/engine/definition.h"
#include "profile/engine/project_folder.h"
#include "support/setting.h"

// The expected hashes come from Node.js, with each application's formula.
namespace paths_align::profile {
namespace {

// A ready-made rule by its name, or a template in JSON.
NameRule rule_of(std::string_view rule, const char* system = "linux") {
  const Json json = rule.starts_with('[') ? Json::parse(rule) : Json(rule);
  return {Setting(json), system};
}

std::string name(const char* rule, const std::string& path, const char* system = "linux",
                 const os::Status& status = {}) {
  return rule_of(rule, system).name({match::Path::parse(path).value(), status});
}

TEST(Names, ASlugHasADashForEachUtf16Unit) {
  EXPECT_EQ(name("claude-slug", "/code/my_shop.v2"), "-code-my-shop-v2");
  EXPECT_EQ(name("claude-slug", "/商店/🛒"), "------");
  EXPECT_EQ(name("claude-slug", "/cafe\u0301"), "-cafe-");
  EXPECT_EQ(name("claude-slug", "/caf\u00e9"), "-caf-");
}

TEST(Names, WindowsSlugs) {
  EXPECT_EQ(name("claude-slug", R"(C:\Users\ana\My Shop)"), "C--Users-ana-My-Shop");
  EXPECT_EQ(name("claude-slug", "C:/Users/ana/shop/"), "C--Users-ana-shop");
  EXPECT_EQ(name("claude-slug", R"(\\?\D:\shop)"), "D--shop");
  EXPECT_EQ(name("claude-slug", R"(\\nas\code\shop)"), "--nas-code-shop");
  EXPECT_EQ(name("claude-slug", "D:"), "D--");
}

TEST(Names, OnlyAWindowsSlugMayDifferInCase) {
  const FolderRule rule{.name = rule_of("claude-slug")};
  EXPECT_TRUE(is_named_after("c--code-shop", rule, match::Path::parse("C:/Code/Shop").value()));
  EXPECT_FALSE(is_named_after("-code-shop", rule, match::Path::parse("/Code/Shop").value()));
}

TEST(Names, ALongSlugEndsInAHash) {
  EXPECT_EQ(name("claude-slug", "/" + std::string(199, 'a')), "-" + std::string(199, 'a'));
  EXPECT_EQ(name("claude-slug", "/" + std::string(200, 'a')),
            "-" + std::string(199, 'a') + "-b6ymvl");
  std::string windows = "C:/";
  for (int count = 0; count < 199; ++count) windows += "商";
  EXPECT_EQ(name("claude-slug", windows + "🛒"), "C" + std::string(199, '-') + "-etajjq");
}

TEST(Names, VsCodeSaltsAFolderAsEachSystemAllows) {
  const os::Status folder{
      .type = os::FileType::directory, .id = 4242, .born = 1'700'000'000'123'900'000};
  const char* rule = "vscode-storage";
  EXPECT_EQ(name(rule, "/code/shop", "linux", folder), "f19ea8f620fff0c8530fce6012d62cec");
  EXPECT_EQ(name(rule, "/code/shop", "macos", folder), "64442e94872381c3ae5f5553ed5a365d");
  EXPECT_EQ(name(rule, "C:/Code/Shop", "windows", folder), "4fbeffc9772ebd1c937a478c169013b8");
  EXPECT_EQ(name(rule, R"(\\nas\Code\Shop)", "windows", folder),
            "a377090c84e7256c2e8557c9dffa2747");
  EXPECT_EQ(name(rule, "/Code/Été.code-workspace"), "64adb2ac6c77c3bf9e878473c85aa26a");
  EXPECT_EQ(name(rule, "C:/Code/Été.code-workspace", "windows"),
            "41f9fbaee4f277486d79d321ec201f23");
}

TEST(Names, APlainHashTakesThePathAsItsSystemWritesIt) {
  EXPECT_EQ(name("sha1", "C:/Code/Shop"), "2860e4cd5ec03bf258d367d10713286531930473");
}

TEST(Names, TemplatesOnOtherSystems) {
  const char* pi = R"(["--", {"without_first": "/\\", "replace": "/\\:", "with": "-"}, "--"])";
  EXPECT_EQ(name(pi, "C:/Code/My Shop", "windows"), "--C--Code-My Shop--");
  EXPECT_EQ(name("claude-slug", "/cafe\u0301", "macos"), "-caf-");
  const char* uri = R"([{"of": "{uri}", "replace": "/", "with": "|"}])";
  EXPECT_EQ(name(uri, "C:/a b/é.txt", "windows"), "file:|||c%3A|a%20b|%C3%A9.txt");
}

TEST(Names, ATidyNameIsTrimmedAgainAfterItIsCut) {
  const char* rule =
      R"([{"of": "{name}", "lower_case": true, "keep": ".", "with": "-", "tidy": true,
                          "length": 5, "if_empty": "none"}])";
  EXPECT_EQ(name(rule, "/a/(A  B.c d)"), "a-b.c");
  EXPECT_EQ(name(rule, "/a/Shop 2"), "shop");
  EXPECT_EQ(name(rule, "/a/商店"), "none");
}

TEST(BuiltinProfiles, HaveAPlaceOnEverySystem) {
  for (const auto& [file, text] : builtin_profiles()) {
    for (const char* system : {"linux", "macos", "windows"}) {
      const Definition definition = parse_definition(text, system);
      EXPECT_EQ(definition.name, file);
      for (const Edition& edition : definition.editions)
        EXPECT_FALSE(edition.places.at(0).second.empty()) << edition.title << " on " << system;
    }
  }
}

}  // namespace
}  // namespace paths_align::profile
