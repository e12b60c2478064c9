// Each fast routine beside a plain one that does the same.
#include <gtest/gtest.h>

#include <cstddef>
#include <nlohmann/json.hpp>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "match/vector_search.h"
#include "store/json/harness.h"
#include "store/json/parse/parser.h"
#include "store/json_string.h"
#include "support/hash.h"

namespace paths_align {
namespace {

constexpr int kRounds = 2000;

std::string drawn_from(const std::vector<std::string>& pieces, std::size_t most,
                       std::mt19937& random) {
  std::string text;
  for (std::size_t count = random() % most; count > 0; --count) {
    text += pieces[random() % pieces.size()];
  }
  return text;
}

const std::vector<std::string> kStringPieces = {"a",
                                                "word n",
                                                std::string(70, 'x'),
                                                "é",
                                                R"(\n)",
                                                R"(\\)",
                                                R"(\")",
                                                R"(\/\b)",
                                                R"(\r\t)",
                                                R"(\f)",
                                                R"(\u0041)",
                                                R"(\u20AC)",
                                                R"(\ud83d\ude00)"};

TEST(FastPaths, EscapesAreCheckedAsAnIndependentParserChecksThem) {
  std::mt19937 random(1);
  int invalid = 0;
  for (int round = 0; round < kRounds; ++round) {
    std::string raw = drawn_from(kStringPieces, 20, random);
    raw += drawn_from({"\\", "\\", "u", "0", "q", "R", "b", "$"}, 5, random) + ' ';
    raw += drawn_from(kStringPieces, 20, random);
    const bool is_valid = nlohmann::json::accept('"' + raw + '"');
    ASSERT_EQ(store::json::has_valid_escapes(raw), is_valid) << raw;
    invalid += is_valid ? 0 : 1;
  }
  EXPECT_GT(invalid, kRounds / 10);
}

TEST(FastPaths, AStringDecodesAndMapsBackPieceByPiece) {
  std::mt19937 random(2);
  const auto value_of = [](const std::string& raw) {
    return nlohmann::json::parse('"' + raw + '"').get<std::string>();
  };
  std::string buffer;
  for (int round = 0; round < kRounds / 4; ++round) {
    const std::string first = drawn_from(kStringPieces, 20, random);
    const std::string second = first + drawn_from(kStringPieces, 4, random);
    const std::string raw = second + drawn_from(kStringPieces, 20, random);
    ASSERT_EQ(store::json::decode(raw, buffer), value_of(raw));
    store::json::OffsetMap map(raw);
    for (const std::string& start : {first, second, raw}) {
      ASSERT_EQ(map.raw_offset(value_of(start).size()), start.size()) << raw;
    }
  }
}

TEST(FastPaths, TheEndOfAKeyIsFoundAnywhere) {
  std::mt19937 random(3);
  for (int round = 0; round < kRounds; ++round) {
    const std::string text =
        drawn_from({"sig", "\"", "sag\"", "ig\"", std::string(29, 's')}, 30, random);
    const std::size_t word = text.find("sig\"");
    ASSERT_EQ(match::find_after<'"'>(text, "sig"),
              word == std::string::npos ? text.size() : word + 3);
  }
}

struct Events final : store::json::JsonVisitor {
  void open(bool is_object) override { seen += is_object ? '{' : '['; }
  void close() override { seen += ')'; }
  void key(std::string_view raw) override { seen.append(raw) += ':'; }
  void string(std::string_view raw) override { seen.append(raw) += ';'; }
  void scalar() override { seen += '0'; }

  std::string seen;
};

TEST(FastPaths, TheIndexIsWalkedAsThePlainScannerReads) {
  const std::vector<std::string> tokens = {
      "{",  "}",  "[",  "]",       "[",         "]",    ",",   ",",    ":",    "\"s\"", " ", "1",
      "[]", "{}", "1,", "{\"k\":", ",\"l\" : ", "\"\"", "nul", "\x0C", "\x1A", "\\",    "\""};
  std::mt19937 random(4);
  store::json::Parser parser;
  int valid = 0;
  for (int round = 0; round < 10 * kRounds; ++round) {
    const std::string inside = drawn_from(tokens, 7, random);
    const std::string text = round % 2 == 0 ? '[' + inside + ']' : "{\"k\":" + inside + '}';
    Events fast;
    Events plain;
    const bool is_valid = !store::json::scan_plainly(text, plain);
    ASSERT_EQ(!parser.scan(harness::Padded(text).view(), fast), is_valid) << text;
    if (!is_valid) continue;
    ASSERT_EQ(fast.seen, plain.seen) << text;
    ++valid;
  }
  EXPECT_GT(valid, kRounds);
}

TEST(FastPaths, PassingOverLinesAndEventsChangesNoResult) {
  const std::vector<std::string> pieces = {
      "/a/old", "/a/old/x", "/a/old2", "/a/new/a/old",       "\\n",       "\\n", " ", "s:9:\\\"",
      "\\\";",  "/usr/lib", "'",       std::string(70, 'x'), "/a\\nb/old"};
  const std::vector<std::string> ends = {"}", R"(,"/a/old":1,"z":[2],"/a/new":3})",
                                         R"(,"z":[1,],})", R"(,"z":[1}})", R"(,"z":tru})"};
  std::mt19937 random(5);
  std::uint64_t replacements = 0;
  for (const char* from : {"/a/old", "/a\nb/old"}) {
    const match::Matcher rules = harness::moving(from, "/a/new");
    for (int round = 0; round < kRounds; ++round) {
      const std::string text = R"({"k":")" + drawn_from(pieces, 12, random) + R"(","l":"m")" +
                               ends[random() % ends.size()];
      const auto fast = harness::rewrite(text, rules, {});
      const auto plain = harness::rewrite(text, rules, {.use_filter = false});
      ASSERT_EQ(fast.bytes, plain.bytes) << text;
      ASSERT_EQ(fast.outcome.near_misses, plain.outcome.near_misses) << text;
      ASSERT_EQ(fast.outcome.problems.size(), plain.outcome.problems.size()) << text;
      replacements += fast.outcome.replacements;
    }
  }
  EXPECT_GT(replacements, 100U);
}

TEST(FastPaths, AHashInPiecesIsTheHashOfTheWhole) {
  std::mt19937 random(6);
  std::string text;
  Hasher hasher;
  while (text.size() < 100'000) {
    const std::string piece(random() % 3000, static_cast<char>(random()));
    hasher.add(piece);
    ASSERT_EQ(hasher.result(), hash_of(text += piece));
  }
}

TEST(FastPaths, RepeatedTextsFollowTheRulesOfTheirOwnFile) {
  std::string log;
  for (int line = 0; line < 300; ++line) {
    log += R"({"cwd":"/old/)" + std::to_string(line % 70) + R"(","[\"/old\"]":"/old2"})" + '\n';
  }
  store::json::Rewriter rewriter({});
  for (const char* to : {"/new", R"(D:\n)"}) {
    const match::Matcher rules = harness::moving("/old", to);
    const auto plain = harness::rewrite_lines(log, rules, {.use_filter = false});
    const auto fast = harness::run(rewriter, harness::Format::lines, log, rules, log.size());
    const auto counted = rewriter.rewrite_lines(harness::source_of(log, 999), rules, nullptr);
    EXPECT_EQ(fast.bytes, plain.bytes);
    for (const store::Outcome& outcome : {fast.outcome, plain.outcome, counted}) {
      EXPECT_EQ(outcome.replacements, 600U);
      EXPECT_EQ(outcome.near_misses, 300U);
    }
  }
}

}  // namespace
}  // namespace paths_align
