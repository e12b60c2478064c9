// Runs testdata/cases/*.cases, whose format core.cases describes.
#include <gtest/gtest.h>

#include <fstream>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "match/ascii.h"
#include "match/unicode.h"
#include "store/json/harness.h"

namespace paths_align {
namespace {

struct Case {
  std::string name;
  std::map<std::string, std::vector<std::string>> fields;

  std::string field(const std::string& key) const {
    const auto found = fields.find(key);
    return found == fields.end() ? "" : found->second.front();
  }
};

void PrintTo(const Case& c, std::ostream* out) { *out << c.name; }

std::vector<Case> read_cases(const std::string& stem) {
  std::ifstream file(TESTDATA_DIR "/cases/" + stem + ".cases", std::ios::binary);
  std::vector<Case> cases;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("== ")) {
      cases.push_back({line.substr(3), {}});
    } else if (!cases.empty() && !line.empty()) {
      const std::string key = line.substr(0, line.find(' '));
      const std::size_t value = key == "in" ? 4 : key.size() + 1;
      cases.back().fields[key].push_back(line.substr(std::min(value, line.size())));
    }
  }
  // Which files are read, and which hold commands, is not the Rewriter's business.
  std::erase_if(cases, [](const Case& c) {
    const std::string name = c.field("file");
    return name == "SECRET.json" || name == "settings.json" || name == "compile_commands.json";
  });
  return cases;
}

std::string encoded(const std::string& text, const std::string& encoding) {
  if (encoding.empty()) return text;
  if (encoding == "utf-8-sig") return "\xEF\xBB\xBF" + text;
  // No portable library has GBK, so these are the characters that the cases use.
  const std::map<char32_t, std::string> gbk = {
      {U'对', "\xB6\xD4"}, {U'话', "\xBB\xB0"}, {U'项', "\xCF\xEE"}, {U'目', "\xC4\xBF"}};
  std::string out;
  if (encoding != "gbk") return harness::utf16(text, false);
  for (std::size_t at = 0; at < text.size();) {
    const match::CodePoint c = match::code_point_at(text, at);
    out += c.size == 1 ? text.substr(at, 1) : gbk.at(c.value);
    at += c.size;
  }
  return out;
}

std::string bytes_of(const Case& c, const std::string& key) {
  std::string text;
  std::string line_end;
  for (const std::string& line : c.fields.at(c.fields.contains(key) ? key : "in")) {
    text += line_end + line;
    line_end = c.field("newline") == "crlf" ? "\r\n" : "\n";
  }
  return encoded(text, c.field("encoding"));
}

class Cases : public testing::TestWithParam<Case> {
 protected:
  static store::Policy settings() {
    store::Policy settings{.skip_keys = {"thinking"}};
    const std::string args = GetParam().field("args");
    if (args.starts_with("--skip-key ")) settings.skip_keys.push_back(args.substr(11));
    return settings;
  }

  static bool is_lines() { return GetParam().field("file").ends_with(".jsonl"); }

  harness::Result run(const std::string& bytes, bool use_filter = true) const {
    store::Policy chosen = settings();
    chosen.use_filter = use_filter;
    return is_lines() ? harness::rewrite_lines(bytes, matcher_, chosen)
                      : harness::rewrite(bytes, matcher_, chosen);
  }

  store::Outcome preview(const std::string& bytes) const {
    store::json::Rewriter rewriter(settings());
    return is_lines() ? rewriter.rewrite_lines(harness::source_of(bytes, 100), matcher_, {})
                      : rewriter.rewrite(harness::Padded(bytes).view(), matcher_, nullptr);
  }

 private:
  // As typed, so `//nas/photos` is a share.
  static std::string typed(const std::string& key) {
    return match::whole_path(GetParam().field(key)).value().text();
  }

  match::Matcher matcher_ = harness::moving(typed("old"), typed("new"));
};

std::string problem_kinds(const store::Outcome& outcome) {
  std::set<std::string> kinds;
  for (const store::Fault& problem : outcome.problems) kinds.insert(kind_name(problem.kind));
  std::string text;
  for (const std::string& kind : kinds) text += kind;
  return text;
}

TEST_P(Cases, GiveTheirOutputOnce) {
  const std::string before = bytes_of(GetParam(), "in");
  const std::string after = bytes_of(GetParam(), "out");

  const harness::Result first = run(before);
  EXPECT_EQ(first.bytes, after);
  EXPECT_EQ(first.outcome.replacements > 0, before != after);
  EXPECT_EQ(problem_kinds(first.outcome), GetParam().field("problem"));
  if (GetParam().fields.contains("near_misses")) {
    EXPECT_EQ(std::to_string(first.outcome.near_misses), GetParam().field("near_misses"));
  }
  EXPECT_EQ(preview(before).replacements, first.outcome.replacements);

  const harness::Result unfiltered = run(before, false);
  EXPECT_EQ(unfiltered.bytes, after);
  EXPECT_EQ(unfiltered.outcome.near_misses, first.outcome.near_misses);

  const harness::Result second = run(after);
  EXPECT_EQ(second.outcome.replacements, 0U);
  EXPECT_EQ(problem_kinds(second.outcome), GetParam().field("problem"));
}

std::string test_name(const testing::TestParamInfo<Case>& info) {
  std::string name = info.param.name;
  for (char& c : name) c = match::is_alnum(c) ? c : '_';
  return name;
}

// A file that is missing would otherwise give no tests, and so no failure.
TEST(CaseFiles, AreAllThere) {
  for (const char* stem :
       {"core", "files", "spellings", "boundaries", "answers", "names", "links", "reported"}) {
    EXPECT_FALSE(read_cases(stem).empty()) << stem;
  }
}

INSTANTIATE_TEST_SUITE_P(Core, Cases, testing::ValuesIn(read_cases("core")), test_name);
INSTANTIATE_TEST_SUITE_P(Files, Cases, testing::ValuesIn(read_cases("files")), test_name);
INSTANTIATE_TEST_SUITE_P(Spellings, Cases, testing::ValuesIn(read_cases("spellings")), test_name);
INSTANTIATE_TEST_SUITE_P(Boundaries, Cases, testing::ValuesIn(read_cases("boundaries")), test_name);
INSTANTIATE_TEST_SUITE_P(Answers, Cases, testing::ValuesIn(read_cases("answers")), test_name);
INSTANTIATE_TEST_SUITE_P(Names, Cases, testing::ValuesIn(read_cases("names")), test_name);
INSTANTIATE_TEST_SUITE_P(Links, Cases, testing::ValuesIn(read_cases("links")), test_name);
INSTANTIATE_TEST_SUITE_P(Reported, Cases, testing::ValuesIn(read_cases("reported")), test_name);

}  // namespace
}  // namespace paths_align
