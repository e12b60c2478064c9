#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "store/json/fields/records.h"
#include "store/json/harness.h"

namespace paths_align {
namespace {

using Scopes = std::vector<store::Scope>;

// In `pattern`, `/+` is an old path that must move and `/-` is one that must stay.
std::string with_paths(std::string_view pattern, std::string_view taken) {
  std::string text;
  for (const char c : pattern)
    text += c == '+' ? taken : c == '-' ? "old" : std::string_view(&c, 1);
  return text;
}

void expect_taken(const Scopes& take, std::string_view pattern, harness::Format format) {
  const std::string before = with_paths(pattern, "old");
  const auto count = static_cast<std::size_t>(std::count(pattern.begin(), pattern.end(), '+'));
  store::json::Rewriter rewriter({.skip_keys = {"thinking"}, .take = take});
  const auto result = harness::run(rewriter, format, before, harness::moving("/old", "/new"));
  EXPECT_EQ(result.bytes, with_paths(pattern, "new"));
  EXPECT_EQ(result.outcome.replacements, count) << pattern;
  EXPECT_EQ(result.outcome.near_misses, 0U) << pattern;

  std::vector<std::string> listed;
  const auto list = [&](std::string_view path) { listed.emplace_back(path); };
  if (format == harness::Format::lines) {
    rewriter.visit_paths_in_lines(harness::source_of(result.bytes, 9), list);
  } else {
    rewriter.visit_paths(harness::Padded(result.bytes).view(), list);
  }
  EXPECT_EQ(listed, std::vector<std::string>(count, "/new")) << pattern;
}

void expect_fields(const std::vector<store::Field>& fields, std::string_view pattern) {
  expect_taken({{.fields = fields}}, pattern, harness::Format::document);
}

TEST(Take, AFieldIsTakenWithAllBelowIt) {
  expect_fields({{"cwd"}, {"a", "b"}},
                R"({"x":{"cwd":"/-"},"c\u0077d":"/+","a":{"b":{"/+":["/+"]},"c":"/-2"},"b":"/-"})");
  expect_fields({{"a", "b"}}, R"({"a":"/-","z":{"a":{"b":"/-"}}})");
  expect_fields({{}}, R"({"/+":"/+"})");
  expect_fields({}, R"({"/-":"/-"})");
}

TEST(Take, AStarIsAnyKeyOrIndex) {
  expect_fields({{"*", "p"}}, R"([1,{"p":"/+","q":"/-"},["/-"],"/-",{"p":["/+"]}])");
  expect_fields({{"a", "2"}}, R"({"a":[{},0,"/+","/-"]})");
}

TEST(Take, AKeyIsTakenOnlyByAFinalStar) {
  expect_fields({{"projects", "*"}}, R"({"projects":{"/+":{"k":"/+"}},"/-":1})");
  expect_fields({{"projects", "*", "k"}}, R"({"projects":{"/-":{"k":"/+","l":"/-"}}})");
  expect_fields({{"/old"}}, R"({"/-":"/+"})");
}

TEST(Take, AFieldLeadsIntoJsonInAStringButNotUnderASkippedKey) {
  expect_fields({{"a", "p"}}, R"({"a":"{\"p\":\"/+\",\"q\":\"/-\"}"})");
  expect_fields({{"*", "p"}}, R"({"thinking":{"p":"/-"},"a":{"p":{"thinking":"/-","b":"/+"}}})");
}

TEST(Take, TheDecidingFieldMayComeLast) {
  const Scopes take = {{{{"payload", "cwd"}}, {"type"}, {"meta", "turn"}},
                       {{{"payload", "root"}}, {"payload", "type"}, {"settings"}},
                       {{{"always"}}, {}, {}}};
  expect_taken(take,
               R"({"payload":{"cwd":"/+","root":"/-"},"type":"meta"}
{"type":"t\u0075rn","payload":{"cwd":"/+"},"always":"/+"}
{"payload":{"cwd":"/-","type":"meta"},"type":"item","always":"/+"}
{"payload":{"cwd":"/-"},"type":["meta"]}
{"payload":{"root":"/+","cwd":"/-","type":"settings"}}
)",
               harness::Format::lines);
}

TEST(Take, AValueHasScopesOfItsOwn) {
  store::json::Rewriter rewriter({.take = {{.fields = {{"table", "column"}}}}});
  const auto moved = [&](std::string_view text, const Scopes& take) {
    std::string output;
    const auto outcome =
        rewriter.rewrite_text(text, harness::moving("/old", "/new"), &output, take);
    std::size_t listed = 0;
    rewriter.visit_paths_in_text(
        text, [&](std::string_view /*path*/) { ++listed; }, take);
    EXPECT_EQ(listed, outcome.replacements) << text;
    return outcome.replacements > 0 ? output : "stays";
  };
  const Scopes only_p = {{.fields = {{"p"}}}};
  EXPECT_EQ(moved("/old", {}), "/new");
  EXPECT_EQ(moved("/old", {{.fields = {store::Field{}}}}), "/new");
  EXPECT_EQ(moved("/old", only_p), "stays");
  EXPECT_EQ(moved(R"({"p":"/old","q":"/old"})", only_p), R"({"p":"/new","q":"/old"})");

  const store::Field field = {"a", "*"};
  const std::vector<std::string> values = {"x"};
  EXPECT_TRUE(store::json::has_value(R"({"a":["y","x"]})", field, values));
  EXPECT_FALSE(store::json::has_value(R"({"a":["y"],"b":["x"]})", field, values));
}

}  // namespace
}  // namespace paths_align
