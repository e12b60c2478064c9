#include <string>

#include "store/kinds/kinds_test.h"
#include "store/text/value.h"
#include "support/text.h"

// A project's files are no history: their strings may be commands that are yet to run.
namespace paths_align::harness {
namespace {

class ProjectFiles : public KindsTest {
 protected:
  ProjectFiles() { policy_.is_history = false; }

  void expect_left(const std::string& name, const std::string& text, std::string_view to = "/a b") {
    const PlannedFile planned = plan(name, text, "/old", to);
    EXPECT_EQ(planned.bytes, text);
    ASSERT_EQ(planned.outcome.problems.size(), 1U) << text;
    EXPECT_TRUE(planned.outcome.problems[0].message.starts_with("line 1"));
  }
};

TEST_F(ProjectFiles, AStringWithMoreThanAPathIsLeft) {
  for (const std::string string : {"tool /old/dist", "/old/run all", "-I/old", "/old/a|b"}) {
    expect_left("a.json", R"({"a": ")" + string + "\"}");
    expect_left("a.toml", "a = '" + string + "'");
    expect_left("a.yaml", "a: " + string);
    expect_left("a.xml", "<a b='" + string + "'/>");
  }
  expect_left("deno.json", R"({"tasks": {"clean": "/old/clean"}})");
  expect_left("a.json", R"({"a": "{\"postCreateCommand\": \"/old/run\"}"})");
  expect_left("a.json", R"({"a": "s:4:\"/old\";"})", "/newer");
}

TEST_F(ProjectFiles, AWholeValueIsWritten) {
  expect_rewrite("a.json", "/old", "/a b",
                 R"({"/old": ["--dir=/old", "/bin:/old/x", "sqlite:////old/a", "ls '/old'"]})",
                 R"({"/a b": ["--dir=/a b", "/bin:/a b/x", "sqlite:////a b/a", "ls '/a b'"]})");
  expect_rewrite("settings.json", "/old", "/a b", R"({"command": "/old/run", "args": []})",
                 R"({"command": "/a b/run", "args": []})");
  expect_rewrite("a.json", "/old", "D:\\new", R"(["/old/x", "ls /old/x"])",
                 R"(["D:\\new\\x", "ls D:/new/x"])");
}

TEST_F(ProjectFiles, JsonLinesAreProse) {
  expect_rewrite("a.jsonl", "/old", "/a b", R"({"text": "It is in /old now"})",
                 R"({"text": "It is in /a b now"})");
  expect_left("a.jsonl", R"({"job": "rm -r /old"})");
}

TEST_F(ProjectFiles, CommentsAreRewritten) {
  const auto expect = [&](const char* name, const std::string& text) {
    expect_rewrite(name, "/old", "/a b", text, replaced(text, "/old", "/a b"));
  };
  expect("a.json", "// in /old\n{\"a\": /* see /old */ \"/old\", \"b\": 1} // in /old");
  expect("a.toml", "# in /old\na = '/old' # in /old\n[b] # in /old");
  expect("a.yaml", "# in /old\na: /old # in /old\nb: |\n  /old\n# in /old");
  expect("a.xml", "<!-- in /old --><a b='/old'><!-- in /old -->/old</a><!-- in /old -->");
}

TEST_F(ProjectFiles, WhatCannotBeParsedTakesOnlyAPlainPath) {
  policy_.reads_as_text = true;
  expect_rewrite("a.yaml", "/old", "/new", "{{ a }}: '/old'", "{{ a }}: '/new'");
  expect_left("a.yaml", "{{ a }}: '/old'");
}

TEST_F(ProjectFiles, ALengthReachesIntoLaterBlocks) {
  std::string value;
  while (value.size() < 2U << 20) value += "some words\n";
  value += "/old";
  const std::string log = "$" + std::to_string(value.size()) + "\r\n" + value + "\r\n";
  const PlannedFile planned = plan("a.aof", log + "# /old", "/old", "/newer");
  EXPECT_TRUE(planned.bytes == log + "# /newer");
  EXPECT_EQ(planned.outcome.problems.size(), 1U);
}

}  // namespace
}  // namespace paths_align::harness
