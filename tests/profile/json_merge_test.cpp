#include "profile/engine/json_tree.h"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <random>

#include "profile/engine/entries.h"

namespace paths_align::profile {
namespace {

using Document = nlohmann::ordered_json;

std::string merged_entries(std::string_view text) {
  const match::Matcher rules(
      {{{match::Path::parse("/code/shop").value(), match::Path::parse("/work/store").value()}}});
  std::string result;
  const store::Outcome outcome =
      merge_entries(text, {.false_is_unset = {"trust"}}, {}, rules, result);
  return outcome.problems.empty() ? result : kind_name(outcome.problems[0].kind);
}

TEST(JsonMerge, TheNewEntryWinsAndGainsWhatItLacks) {
  EXPECT_EQ(merged_entries(R"({"/code/shop":{"a":1,"b":[1,2],"c":{"x":[1],"y":"/code/shop/y"}},)"
                           R"("/work/store":{"a":2,"b":[2,3],"c":{"x":[2]}}})"),
            R"({"/work/store":{"a":2,"b":[2,3,1],"c":{"x":[2],"y":"/work/store/y"}}})");
}

TEST(JsonMerge, OnlyADeclaredFalseGivesWay) {
  EXPECT_EQ(merged_entries(R"({"/work/store":{"trust":false,"other":false},)"
                           R"("/code/shop":{"trust":true,"other":true}})"),
            R"({"/work/store":{"trust":true,"other":false}})");
}

TEST(JsonMerge, CommentsLineEndsAndNumbersStayAsTheyAre) {
  EXPECT_EQ(merged_entries("\xEF\xBB\xBF{\r\n \"/code/shop\": [1e999] /* a, b */, // c\r\n"
                           " \"\\/work\\/store\": [ 1.50, ],\r\n}"),
            "\xEF\xBB\xBF{\r\n  /* a, b */ // c\r\n \"\\/work\\/store\": [ 1.50, 1e999, ],\r\n}");
}

TEST(JsonMerge, TwoOldSpellingsBecomeOneEntry) {
  EXPECT_EQ(merged_entries(R"({"/code/shop":[1],"\/code\/shop":[2],"/work/store":[3]})"),
            R"({"/work/store":[3,1,2]})");
}

Document random_value(std::mt19937& chance, int depth) {
  const auto kind = chance() % (depth == 0 ? 3 : 5);
  if (kind == 0) return chance() % 3;
  if (kind == 1) return "a \"quoted\", {bracketed} /* string */";
  if (kind == 2) return nullptr;
  Document value = kind == 3 ? Document::array() : Document::object();
  for (auto count = chance() % 4; count > 0; --count) {
    (kind == 3 ? value.emplace_back() : value[std::to_string(chance() % 4)]) =
        random_value(chance, depth - 1);
  }
  return value;
}

Document plainly_merged(Document kept, const Document& other, int levels) {
  if (levels == 0 || kept.type() != other.type() || !kept.is_structured()) return kept;
  const nlohmann::json original = kept;
  for (const auto& item : other.items()) {
    if (kept.is_object()) {
      kept[item.key()] = kept.contains(item.key())
                             ? plainly_merged(kept[item.key()], item.value(), levels - 1)
                             : item.value();
    } else if (std::count(original.begin(), original.end(), nlohmann::json(item.value())) == 0) {
      kept.push_back(item.value());
    }
  }
  return kept;
}

TEST(JsonMerge, SplicingGivesWhatParsingMergingAndPrintingWould) {
  std::mt19937 chance(1);
  for (int round = 0; round < 500; ++round) {
    std::vector<std::string> keys{"/code/shop", "/elsewhere", "/work/store"};
    std::shuffle(keys.begin(), keys.end(), chance);
    Document before;
    for (const std::string& key : keys) before[key] = random_value(chance, 3);
    Document after = before;
    after["/work/store"] = plainly_merged(before["/work/store"], before["/code/shop"], 2);
    after.erase("/code/shop");
    const int indent = round % 2 == 0 ? -1 : 2;
    ASSERT_EQ(merged_entries(before.dump(indent)), after.dump(indent)) << before;
  }
}

}  // namespace
}  // namespace paths_align::profile
