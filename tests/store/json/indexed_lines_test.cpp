// The quick way through a log, beside the plain way that reads every string of every line.
#include <gtest/gtest.h>
#include <simdjson.h>

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "match/vectors.h"
#include "store/json/harness.h"
#include "store/json/index/indexed_line.h"
#include "store/json/parse/parser.h"

namespace paths_align {
namespace {

using Choices = std::vector<std::string>;

// As they stand in a JSON string.
const Choices kMentions = {"/a/temp",
                           "/a/temp/src",
                           "/a/temp2",
                           "/b/a/temp",
                           R"(\/a\/temp)",
                           "%2Fa%2Ftemp",
                           "file:///a/temp",
                           R"(D:\\temp)",
                           R"(D:\\\\temp\\\\x)",
                           R"(D:\temp)",
                           R"(\\\\host\\temp)",
                           "/项目",
                           R"(/\u9879\u76ee/x)",
                           R"(D:\\项目\\new)",
                           "/t项",
                           R"({\"k\":\"/a/temp\",\"/a/temp\":1,\"/new\":2})"};
const Choices kProse = {R"(\n)",  R"(\n)", R"(\n)", R"(\r\n)",     R"(\\n)", R"(\\)",  R"(\")",
                        R"(\t)",  " ",     " ",     "word ",       "'",      "**",     "é→😀",
                        "(50%) ", "/usr",  "[",     R"(\u001b[m)", "e",      "py:12: "};
// Each of these has a string read whole.
const Choices kRarities = {R"(s:40:\")",          R"(\";)",    R"(s\u003a40:\")",
                           "d4:path99:",          "12:",       R"(/a/\u0074emp)",
                           R"(/a/\\u0074emp)",    R"(\u000a)", "i1e",
                           std::string(140, '\\')};
const Choices kKeys = {"a",    "b",      "cwd",       "content", "thinking",
                       "path", "scheme", "authority", "command", "args"};
const Choices kScalars = {"0", "-1.5e3", "true", "null", "NaN", R"("file")", R"("host")"};
const Choices kDamage = {"\"", "\\", "{", "}", "]",    ",",    ":",       "\t",    "\r",
                         " ",  "x",  "0", "",  "\xC3", "\xA9", "/* c */", "\\u12", {"\0", 1}};

class Logs {
 public:
  explicit Logs(unsigned seed) : random_(seed) {}

  bool one_in(unsigned count) { return random_() % count == 0; }

  std::string line() {
    blank_ = one_in(3) ? " " : "";
    return container(0);
  }

  std::string damaged(std::string line) {
    const std::size_t at = random_() % line.size();
    return line.replace(at, one_in(6) ? line.size() : random_() % 2, any(kDamage));
  }

  std::string log() {
    std::string log;
    for (std::size_t count = 1 + random_() % 6; count > 0; --count) {
      log += one_in(8) ? damaged(line()) : line();
      if (count > 1 || !one_in(4)) log += one_in(5) ? "\r\n" : "\n";
    }
    return log;
  }

 private:
  const std::string& any(const Choices& pieces) { return pieces[random_() % pieces.size()]; }

  std::string string() {
    std::string text = "\"";
    const bool has_rarities = one_in(8);
    for (std::size_t count = one_in(4) ? 90 + random_() % 60 : random_() % 3; count > 0; --count) {
      if (has_rarities && one_in(20)) text += any(kRarities);
      text += any(one_in(count == 1 ? 2 : 20) ? kMentions : kProse);
    }
    return text + '"';
  }

  std::string container(int depth) {
    const bool is_object = !one_in(4);
    std::string text;
    for (std::size_t count = random_() % 5; count > 0; --count) {
      if (is_object) text += (one_in(30) ? string() : '"' + any(kKeys) + '"') + ':' + blank_;
      text += depth < 3 && one_in(4) ? container(depth + 1) : one_in(4) ? any(kScalars) : string();
      if (count > 1) text += ',' + blank_;
    }
    return is_object ? '{' + text + '}' : '[' + text + ']';
  }

  std::mt19937 random_;
  std::string blank_;
};

std::string summary_of(const harness::Result& result) {
  const store::Outcome& outcome = result.outcome;
  std::string text = result.bytes + '\n' + std::to_string(outcome.replacements) + ' ' +
                     std::to_string(outcome.near_misses) + '\n';
  for (const store::Fault& fault : outcome.problems) text += "problem " + fault.message + '\n';
  for (const store::Fault& fault : outcome.warnings) text += "warning " + fault.message + '\n';
  for (const store::Change& change : outcome.changes) {
    text += std::to_string(change.line) + change.pointer + ' ' + change.prefix + change.after +
            change.suffix + change.near_miss + '\n';
  }
  return text;
}

void expect_both_ways_agree(const std::string& log, const match::Matcher& rules,
                            store::Policy policy, std::uint64_t& replacements) {
  const harness::Result quick = harness::rewrite_lines(log, rules, policy, log.size());
  policy.use_filter = false;
  ASSERT_EQ(summary_of(quick), summary_of(harness::rewrite_lines(log, rules, policy, log.size())))
      << log;
  replacements += quick.outcome.replacements;
}

// Runs once for each width of vectors, by simdjson's names for them.
class IndexedLines : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
#if defined(PATHS_ALIGN_AVX2) || defined(__aarch64__)
    const auto* const kernel = simdjson::get_available_implementations()[GetParam()];
    if (kernel != nullptr && kernel->supported_by_runtime_system()) {
      simdjson::get_active_implementation() = kernel;
      return;
    }
#endif
    GTEST_SKIP() << "this CPU or compiler lacks the instructions of " << GetParam();
  }

  void TearDown() override {
    simdjson::get_active_implementation() =
        simdjson::get_available_implementations().detect_best_supported();
  }
};

#ifdef __aarch64__
INSTANTIATE_TEST_SUITE_P(, IndexedLines, testing::Values("arm64"));
#else
INSTANTIATE_TEST_SUITE_P(, IndexedLines, testing::Values("haswell", "icelake"));
#endif

TEST_P(IndexedLines, GiveWhatThePlainWayGives) {
  const std::vector<match::Matcher> all_rules = {
      harness::moving("/a/temp", "/new"),
      harness::moving("/a/temp", R"(E:\né w)"),
      harness::moving(R"(D:\temp)", "/new"),
      harness::moving(R"(\\host\temp)", R"(\\other\new)"),
      harness::moving("/项目", "/new"),
      harness::moving(R"(D:\项目)", R"(E:\)"),
      harness::moving("/t项", "/new"),
      match::Matcher({{{match::Path::parse("/a/temp").value(), match::Path::parse("/new").value(),
                        std::vector<std::string>{"src"}}}})};
  const std::vector<store::Policy> policies = {
      {.skip_keys = {"thinking"}},
      {.collect_changes = true},
      {.quote_commands = true},
      {.take = {{.fields = {{"cwd"}, {"*", "1"}, {"a", "*"}, {"content", "k"}}}}}};
  Logs logs(1);
  for (const match::Matcher& rules : all_rules) {
    for (const store::Policy& policy : policies) {
      std::uint64_t replacements = 0;
      for (int round = 0; round < 150; ++round) {
        ASSERT_NO_FATAL_FAILURE(expect_both_ways_agree(logs.log(), rules, policy, replacements));
      }
      EXPECT_GT(replacements, 0U);
    }
  }
}

TEST_P(IndexedLines, LeaveNothingOutThatAnotherMemberOrLineDecides) {
  const std::string filler = std::string(300, 'x') + R"(\n)";
  const auto line_with = [](const std::string& text) { return R"({"k":")" + text + "\"}\n"; };
  const match::Matcher rules(
      {{harness::rule("/a/temp", "/new dir"), harness::rule(R"(\\host\temp)", R"(\\other\new)")}});
  for (const std::string& log : std::vector<std::string>{
           R"({"/new dir":1,"/a/temp":2})", R"({"args":[],"command":"/a/temp/run"})",
           R"({"command":"/a/temp/run"})",
           R"({"authority":"host","path":"/temp/x","scheme":"file"})",
           R"({"a":"{\"/a/temp\":1,\"/new dir\":2}","b":"{\"/a/temp\":1}"})",
           line_with(R"(s:320:\")" + filler + R"(/a/temp/and/more/text/here\";)"),
           line_with(R"(s\u003a320:\")" + filler + R"(/a/temp/and/more/text/here\";)"),
           line_with("d1:k309:" + filler + R"(/a/temp\ne)"),
           line_with(filler + R"(17:/a/temp\n/a/temp\nxi1e)"),
           line_with(R"(\n {\n\"/a/temp\":1,\n\"/new dir\":\")" + std::string(300, 'x') +
                     R"(\"})")}) {
    std::uint64_t replacements = 0;
    expect_both_ways_agree(log, rules, {.quote_commands = true}, replacements);
  }
}

// The number of lines that the index takes for valid.
std::size_t count_taken(const std::string& block) {
  std::string padded = block;
  while (padded.size() < block.size() + store::json::BlockIndex::kPadding) padded += "\xA9\"";
  std::string_view rest(padded.data(), block.size());
  const match::Matcher rules = harness::moving("/a/temp", "/new");
  store::json::IndexedLine line;
  if (!line.start_block(rest, rules.filter())) return 0;
  std::size_t taken = 0;
  while (!rest.empty()) {
    rest.remove_prefix(line.read(rest));
    store::json::JsonVisitor nobody;
    taken += line.is_plain() && line.walk_to_hits(nobody) ? 1 : 0;
  }
  return taken;
}

TEST_P(IndexedLines, TakeLinesAsProgramsWriteThemAndNoInvalidOne) {
  Logs logs(2);
  int invalid = 0;
  for (int round = 0; round < 4000; ++round) {
    const std::string line = logs.line();
    if (line.find(std::string(64, '\\')) != std::string::npos) continue;
    ASSERT_EQ(count_taken(std::string(line).append("\r\n").append(line)), 2U) << line;
    const std::string damaged = logs.damaged(line);
    store::json::JsonVisitor nobody;
    if (store::find_invalid_utf8(damaged) < damaged.size()) {
      ASSERT_EQ(count_taken(damaged), 0U) << damaged;
    } else if (store::json::scan_plainly(damaged, nobody)) {
      ASSERT_EQ(count_taken(std::string(damaged).append("\n").append(line)), 1U) << damaged;
      ++invalid;
    }
  }
  EXPECT_GT(invalid, 1000);
}

// The index works in chunks of 64 bytes, and in stretches of 4 KiB.
TEST_P(IndexedLines, JudgeTextAlikeOnEachSideOfABorder) {
  for (const std::size_t border : {64, 256, 4096}) {
    for (std::size_t before = border - 12; before <= border; ++before) {
      const auto takes = [before](const std::string& text, std::size_t after) {
        return count_taken("[\"" + std::string(before, 'x') + text + std::string(after, 'x') +
                           "\"]") == 1;
      };
      for (const std::size_t after : {0, 200}) {
        for (const char* text :
             {R"(\")", R"(\\)", R"(\\\")", R"(\\",")", R"(\u00e9)", "😀é",
              R"(","","","","","","","","","","","","","","","","","","","",")"}) {
          EXPECT_TRUE(takes(text, after)) << text << " at " << before;
        }
        for (const char* text : {R"(\\")", R"(\\\x)", R"(\u00e)", R"(\é)", R"(\%)", "\x1F", "\xA9",
                                 "\xF0\x9F\x98", "\xED\xA0\x80"}) {
          EXPECT_FALSE(takes(text, after)) << text << " at " << before;
        }
      }
      for (const std::size_t gap : {1, 64, 128}) {
        EXPECT_FALSE(takes("\xC3" + std::string(gap, 'x') + "\xA9", 0)) << before;
      }
    }
  }
}

TEST(HitLines, CutsOutTheLinesThatHoldAHit) {
  const std::string_view raw = R"(a\n/x /x\n/x\\n b\nc\n/x)";
  const std::vector<std::uint32_t> hits = {3, 6, 10, 22};
  store::json::HitLines lines(raw, raw, hits);
  for (const std::string_view part : {R"(\n/x /x\n)", R"(\n/x\\n b\n)", R"(\n/x)", ""}) {
    EXPECT_EQ(lines.next(), part);
  }
}

}  // namespace
}  // namespace paths_align
