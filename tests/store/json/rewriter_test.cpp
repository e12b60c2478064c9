#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "store/json/harness.h"
#include "store/json/json_store.h"

namespace paths_align {
namespace {

using harness::moving;
using harness::Padded;
using harness::rewrite;
using harness::rule;
using Strings = std::vector<std::string>;

std::string repeated(std::string_view piece, std::size_t count) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

// The kind and the message of the only fault.
std::string only(const std::vector<store::Fault>& faults) {
  return faults.size() == 1 ? kind_name(faults[0].kind) + ": " + faults[0].message
                            : std::to_string(faults.size()) + " faults";
}

testing::AssertionResult starts_with(const std::string& text, std::string_view start) {
  return text.starts_with(start) ? testing::AssertionSuccess()
                                 : testing::AssertionFailure() << text;
}

TEST(Stages, APathPassesThroughEachOnceAndCountsOnce) {
  const match::Matcher matcher({{rule("/a", "/b")}, {rule("/b/x", "/c")}, {rule("/z", "/a")}});
  const auto result = rewrite(R"(["/a/x/1","/a/y","/b/x","/a/x2","/z/x"])", matcher);
  EXPECT_EQ(result.bytes, R"(["/c/1","/b/y","/c","/b/x2","/a/x"])");
  EXPECT_EQ(result.outcome.replacements, 5U);
  EXPECT_EQ(result.outcome.near_misses, 0U);
}

TEST(Stages, AChainCrossesSystems) {
  const match::Matcher matcher({{rule("/a", R"(D:\b\c)")}, {rule(R"(d:\B\c\x)", "/e")}});
  EXPECT_EQ(rewrite(R"(["/a/X/1/2","/a/y/1","D:\\b\\c\\x\\1","file:///a/%78/1"])", matcher).bytes,
            R"(["/e/1/2","D:\\b\\c\\y\\1","/e/1","file:///e/1"])");
}

TEST(Stages, ALaterRuleMayMatchAboveAnEarlierResult) {
  const match::Matcher matcher(
      {{rule("/a", "/b/c d/e")}, {rule("/b/c", "/no")}, {rule("/b", "/f")}});
  EXPECT_EQ(rewrite(R"("/a/1")", matcher).bytes, R"("/f/c d/e/1")");
}

TEST(Stages, ARoundTripIsNoReplacement) {
  const match::Matcher matcher({{rule(R"(D:\a)", "/b")}, {rule("/b", R"(D:\a)")}});
  EXPECT_EQ(rewrite(R"(["d:/a/x\\y","\\\\?\\D:\\a"])", matcher).outcome.replacements, 0U);
}

TEST(Stages, TheLongestRuleThatHoldsIsTaken) {
  const match::Matcher matcher({{rule("/r", "/s"), rule("/r/work", "/w")}});
  EXPECT_EQ(rewrite(R"(["/r/work/1","/r/work2","/r"])", matcher).bytes,
            R"(["/w/1","/s/work2","/s"])");
}

TEST(Stages, TextUnderAnotherRulesNewPathIsLeft) {
  const match::Matcher matcher({{rule("/r", "/s"), rule("/q", "/r/v2")}});
  EXPECT_EQ(rewrite(R"(["/r/v2/1","/q/1","/r/1"])", matcher).bytes,
            R"(["/r/v2/1","/r/v2/1","/s/1"])");
}

TEST(Stages, AKeyMayTakeANameThatIsGivenUp) {
  const match::Matcher matcher({{rule("/b", "/c")}, {rule("/a", "/b")}});
  EXPECT_EQ(rewrite(R"({"/a":1,"/b":2})", matcher).bytes, R"({"/b":1,"/c":2})");
  const auto blocked = rewrite(R"({"/a":1,"/b":2,"/c":3})", matcher);
  EXPECT_EQ(blocked.outcome.replacements, 0U);
  EXPECT_EQ(blocked.outcome.problems.size(), 2U);
}

TEST(ShortRoots, TakeOnlyTheRootItselfAndKnownNames) {
  match::Rule posix = rule("/app", "/new");
  match::Rule drive = rule(R"(D:\)", R"(E:\r)");
  posix.next_names = drive.next_names = Strings{"src", "run.sh"};
  const auto result = rewrite(
      R"(["/app","x /app/src/a","/app/run.sh -v","GET /app/login","cd /app","/app/src2","/app/SRC",)"
      R"("D:\\","d:\\SRC\\a","D:\\Films"])",
      match::Matcher({{posix, drive}}));
  EXPECT_EQ(
      result.bytes,
      R"(["/new","x /new/src/a","/new/run.sh -v","GET /app/login","cd /app","/app/src2","/app/SRC",)"
      R"("E:\\r\\","e:\\r\\SRC\\a","D:\\Films"])");
  EXPECT_EQ(result.outcome.near_misses, 5U);
}

TEST(Changes, SayWhereAndWhy) {
  const std::string text =
      R"({"a/~":[1,{"k":")" + repeated("é", 50) + R"( /old/x/y z"}],"/old2":0})";
  const auto changes =
      rewrite(text, moving("/old", R"(D:\n)"), {.collect_changes = true}).outcome.changes;
  ASSERT_EQ(changes.size(), 2U);
  EXPECT_EQ(
      (Strings{changes[0].pointer, changes[0].prefix, changes[0].before, changes[0].after,
               changes[0].suffix, changes[0].near_miss}),
      (Strings{"/a~1~0/1/k", "…" + repeated("é", 39) + " ", "/old/x/", R"(D:\n\x\)", "y z", ""}));
  EXPECT_EQ((Strings{changes[1].pointer, changes[1].after, changes[1].near_miss}),
            (Strings{"/~1old2", "", "the name goes on"}));
}

TEST(Changes, HavePointersOfBoundedSize) {
  const auto pointer = [](const std::string& text) {
    const auto result = rewrite(text, moving("/old", "/new"), {.collect_changes = true});
    return result.outcome.changes.at(0).pointer;
  };
  EXPECT_EQ(pointer("{\"" + repeated("é", 200) + R"(":"/old"})"), '/' + repeated("é", 200));
  EXPECT_EQ(pointer("{\"" + repeated("\\ud83d\\ude00", 9000) + R"(":["/old"]})"),
            '/' + repeated("😀", 200) + "…/0");
  EXPECT_EQ(pointer(repeated("[", 900) + R"({"k":"/old"})" + repeated("]", 900)),
            repeated("/0", 100) + "/…" + repeated("/0", 99) + "/k");
}

TEST(Faults, GiveLineColumnAndCause) {
  const std::vector<std::pair<std::string, std::string>> examples = {
      {"[\"/old\",\n \"é\" 2]", "invalid_json: line 2, column 6: expected ',' or ']'"},
      {R"(["/old","a\qb"])", "invalid_json: line 1, column 11: invalid escape"},
      {R"(["/old"] x)", "invalid_json: line 1, column 10: more text follows"},
      {R"(["/old"]["x"])", "invalid_json: line 1, column 9: more text follows"},
      {R"(["/old",01])", "invalid_json: line 1, column 9: expected a value"},
      {R"(["/old",,])", "invalid_json: line 1, column 9: expected a value"},
      {R"(["/old":1])", "invalid_json: line 1, column 8: expected ',' or ']'"},
      {"[\"/old\",\"\xE5\xAF", "invalid_json: line 1, column 11: the text ends too early"},
      {"[\"/old\",\"caf\xE9\"]", "encoding: line 1, column 13: the text is not UTF-8"},
      {R"({"/old":1, "/new":2})", "key_conflict: line 1, column 2: the key \"/old\" stays"},
      {repeated("[", 1001) + "\"/old\"", "limit: line 1, column 1001: nesting"}};
  for (const auto& [text, fault] : examples) {
    const auto outcome = rewrite(text, moving("/old", "/new")).outcome;
    EXPECT_TRUE(starts_with(only(outcome.problems), fault));
    EXPECT_EQ(outcome.replacements, 0U);
  }
}

TEST(Faults, PaddingNeverCompletesADocument) {
  for (const std::string text : {R"([["/old"])", R"({"a":{"/old":1})", R"(["/old)"}) {
    for (const char padding : std::string_view("]},:\"")) {
      const std::string bytes = text + std::string(store::kPadding, padding);
      const auto outcome = store::json::Rewriter({}).rewrite({bytes.data(), text.size()},
                                                             moving("/old", "/new"), nullptr);
      EXPECT_TRUE(starts_with(only(outcome.problems), "invalid_json")) << bytes;
    }
  }
}

TEST(Faults, WideTextWithoutABomIsNeverPassedOver) {
  const std::string text = R"(["/old"])";
  std::string utf32;
  for (const char c : text) utf32 += {c, '\0', '\0', '\0'};
  for (const std::string& bytes :
       {harness::utf16(text, false).substr(2), harness::utf16(text, true).substr(2), utf32,
        std::string("\xFF\xFE\0\0", 4) + utf32}) {
    EXPECT_TRUE(
        starts_with(only(rewrite(bytes, moving("/old", "/new")).outcome.problems), "encoding"));
    EXPECT_TRUE(starts_with(
        only(harness::rewrite_lines(bytes, moving("/old", "/new")).outcome.problems), "encoding"));
    EXPECT_TRUE(rewrite(bytes, moving("/other", "/new")).outcome.problems.empty());
  }
}

TEST(Faults, ACodePageMattersOnlyIfItMayHideTheOldPath) {
  const std::string latin1 = "[\"/home/ren\xE9/x\"]";
  EXPECT_EQ(rewrite(latin1, moving("/home/rené", "/new")).outcome.problems.size(), 1U);
  EXPECT_EQ(rewrite(latin1, moving("/home/rene\u0301", "/new")).outcome.problems.size(), 1U);
  EXPECT_EQ(rewrite(latin1, moving("/home/zoé", "/new")).outcome.problems.size(), 0U);
}

TEST(Limits, TheDeepestDocumentIsRewritten) {
  const auto nested = [](const std::string& path) {
    return repeated("[", 1000) + '"' + path + '"' + repeated("]", 1000);
  };
  EXPECT_EQ(rewrite(nested("/old"), moving("/old", "/new")).bytes, nested("/new"));
}

TEST(Limits, JsonInStringsIsFollowedTo32Levels) {
  const auto nested = [](std::string text, int levels) {
    while (levels-- >= 0) {
      std::string outer = "[\"";
      for (const char c : text)
        outer += c == '"' ? "\\u0022" : c == '\\' ? "\\u005c" : std::string(1, c);
      text = outer + "\"]";
    }
    return text;
  };
  EXPECT_EQ(rewrite(nested("/old", 32), moving("/old", "/new")).bytes, nested("/new", 32));
  EXPECT_TRUE(starts_with(
      only(rewrite(nested("/old", 40), moving("/old", "/new")).outcome.problems), "limit"));
}

// Each would take minutes if any step were quadratic.
TEST(Limits, RepetitiveInputTakesLinearTime) {
  constexpr std::size_t kCount = 100'000;
  const match::Matcher matcher({{rule("/old", R"(D:\new)"), rule(R"(\\nas\x)", "/n")}});
  const auto count = [&](const std::string& text) {
    const auto outcome = rewrite('"' + text + '"', matcher).outcome;
    return std::pair(outcome.replacements, outcome.near_misses);
  };
  using Counts = std::pair<std::uint64_t, std::uint64_t>;
  EXPECT_EQ(count(repeated("/", 10 * kCount) + "old"), Counts(1, 0));
  EXPECT_EQ(count("/old" + repeated("\\\\", 10 * kCount)), Counts(1, 0));
  EXPECT_EQ(count(repeated("\\\\", 10 * kCount) + "nas/x/" + repeated("a", kCount)), Counts(1, 0));
  EXPECT_EQ(count(repeated("文/old", kCount)), Counts(0, kCount));
  EXPECT_EQ(count(repeated("=/old/a", kCount)), Counts(kCount, 0));
  EXPECT_EQ(count(repeated("'/old' ", kCount)), Counts(kCount, 0));
  EXPECT_EQ(count(repeated("/old\\n", kCount)), Counts(kCount, 0));

  std::string keys = "{";
  for (std::size_t i = 0; i < kCount / 2; ++i) {
    const std::string name = std::to_string(i);
    keys.append("\"/old/").append(name).append(R"(":0,"D:\\new\\)").append(name).append("\":0,");
  }
  const auto outcome = rewrite(keys + "\"/old\":0}", matcher).outcome;
  EXPECT_EQ(outcome.replacements, 1U);
  EXPECT_EQ(outcome.problems.size(), 1001U);
}

TEST(Lines, DamageIsAWarningAndACodePageAProblem) {
  const std::string kept = "{\"q\":\n{\"p\":\"/old\n[\"/old\",\"\xE9\"]\n";
  const auto result = harness::rewrite_lines(kept + "\xEF\xBB\xBF\"/old\"", moving("/old", "/new"),
                                             {.collect_changes = true}, 1000);
  EXPECT_EQ(result.bytes, kept + "\xEF\xBB\xBF\"/new\"");
  EXPECT_TRUE(
      starts_with(only(result.outcome.warnings), "invalid_json: line 2, column 11: the text ends"));
  EXPECT_TRUE(starts_with(only(result.outcome.problems), "encoding: line 3"));
  EXPECT_EQ(result.outcome.changes.at(0).line, 4U);
}

TEST(Lines, LaidOutInAnotherWayAreKeptAndTheCauseIsNamed) {
  for (const std::string log : {"[\"/old\"]\r[\"/old\"]\r", "[\"/old\"][\"/old\"]\n",
                                "[\n[\"/old\"],\n[]\n]\n", "{\n  \"p\": \"/old\"\n}\n"}) {
    const auto result = harness::rewrite_lines(log, moving("/old", "/new"), {}, 1000);
    EXPECT_EQ(result.bytes, log);
    EXPECT_NE(only(result.outcome.warnings).find("one whole value on each line, ended by LF"),
              std::string::npos)
        << log;
  }
}

TEST(Lines, MayBeLongerThanABlock) {
  const auto log = [](const std::string& path) {
    return repeated("[\"" + repeated("x", 400'000) + "\",\"" + path + "\"]\n{}\n", 3);
  };
  const match::Matcher matcher = moving("/old", "/new/é");
  EXPECT_EQ(harness::rewrite_lines(log("/old"), matcher, {}, 99'999).bytes, log("/new/\\u00e9"));
  EXPECT_EQ(harness::rewrite_lines(harness::utf16(log("/old"), true), matcher, {}, 99'999).bytes,
            harness::utf16(log("/new/\\u00e9"), true));
}

TEST(PlainText, KeepsJsonValid) {
  const auto moved = [](const std::string& text) {
    return rewrite(text, moving("/old", R"(D:\é)"), {{"thinking"}}, harness::Format::text).bytes;
  };
  EXPECT_EQ(moved("see /old/a"), R"(see D:\é\a)");
  EXPECT_EQ(moved(R"({"p":"/old/a","thinking":"/old"})"), R"({"p":"D:\\é\\a","thinking":"/old"})");
  EXPECT_EQ(moved(R"("/old")"), R"("D:\\é")");
  EXPECT_EQ(moved(R"({"p":"/old)"), R"({"p":"D:\é)");
}

TEST(Detection, TellsJsonFromTextThatBeginsWithABracket) {
  for (const std::string text : {R"({"a" 1)", "// c\n[ [ {\r\n\"cut", R"(["/a",01])"}) {
    EXPECT_TRUE(store::json::starts_like_json(text)) << text;
    EXPECT_TRUE(store::json::starts_like_json(harness::utf16(text, true))) << text;
    EXPECT_FALSE(store::json::is_document(text)) << text;
  }
  for (const char* text : {"", "[core]\n", "[1] done", R"({{"a"}})", R"("a" b)", "{ cd /a; }"}) {
    EXPECT_FALSE(store::json::starts_like_json(text) || store::json::is_document(text)) << text;
  }
  EXPECT_TRUE(store::json::is_document("\xEF\xBB\xBF[1,\"caf\xE9\"]\n"));
  EXPECT_TRUE(store::json::is_document(harness::utf16(R"("/a")", false)));
}

TEST(Documents, OrdinaryVariationsGiveTheSameResult) {
  const auto variations = [](const std::string& root) {
    const std::string member = R"("path":")" + root + R"(/d/1")";
    const std::string clean = R"({"title":"对话",)" + member + "}";
    return Strings{clean,
                   "\xEF\xBB\xBF" + clean + "\n",
                   harness::utf16(clean, false),
                   harness::utf16(clean, true),
                   "{\r\n\t\"t\" : \"é\" ,\r\n\t" + member + "\r\n}\r\n",
                   "// é\n{" + member + ", /* x */ \"n\":[NaN,1e999,],}",
                   R"({"x":{"path":"/no"},"dialogue":{"é":{"path":"/no"},)" + member + "}}"};
  };
  const Strings before = variations("/home/rené");
  const Strings after = variations("/srv/zoë");
  store::json::Rewriter rewriter({.take = {{.fields = {{"path"}, {"dialogue", "path"}}}}});
  for (std::size_t i = 0; i < before.size(); ++i) {
    Strings paths;
    rewriter.visit_paths(Padded(before[i]).view(),
                         [&](std::string_view path) { paths.emplace_back(path); });
    EXPECT_EQ(paths, Strings{"/home/rené/d/1"}) << i;
    EXPECT_EQ(rewrite(before[i], moving("/home/rene\u0301", "/srv/zoë")).bytes, after[i]);
  }
}

TEST(Visiting, FindsWhatBeginsLikeAPath) {
  store::json::Rewriter rewriter({{"thinking"}});
  Strings seen;
  const auto collect = [&](std::string_view text) { seen.emplace_back(text); };
  const std::string text =
      R"({"\/k":["D:\\a","see /b","FILE:///c","\n[\"\\\\\\\\h\\\\s\"]"],"thinking":"/t"})";
  const Strings paths = {"/k", R"(D:\a)", "FILE:///c", R"(\\h\s)"};

  EXPECT_FALSE(rewriter.visit_paths(Padded(text).view(), collect));
  EXPECT_EQ(std::exchange(seen, {}), paths);
  const std::string lines = "[\"/cut\",\n" + text + "\n";
  rewriter.visit_paths_in_lines(harness::source_of(lines, 5), collect);
  EXPECT_EQ(std::exchange(seen, {}), paths);
  rewriter.visit_paths_in_text(text, collect);
  EXPECT_EQ(std::exchange(seen, {}), paths);
  EXPECT_TRUE(rewriter.visit_paths(Padded(R"(["/cut",)").view(), collect));
  rewriter.visit_paths_in_text("/plain", collect);
  EXPECT_EQ(seen, Strings{"/plain"});
}

}  // namespace
}  // namespace paths_align
