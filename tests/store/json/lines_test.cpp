// Long logs: blocks, threads, and the pieces that a sink receives.
#include <gtest/gtest.h>

#include <cstddef>
#include <random>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "store/json/harness.h"

namespace paths_align {
namespace {

using harness::moving;

// Lines that change, stay, are damaged or have a clash of keys. Only the first kind names `root`.
std::string mixed_log(const std::string& root, std::size_t lines) {
  std::mt19937 random(7);
  std::string log;
  for (std::size_t i = 0; i < lines; ++i) {
    const std::string filler(random() % 300, 'x');
    switch (random() % 5) {
      case 0:
        log.append(R"({"cut":"/old/)").append(filler).append("\n");
        break;
      case 1:
        log.append(R"({"/old":"é😀","/new/a":0,"/new":"/older"})").append("\r\n");
        break;
      case 2:
        log.append("\n[\"").append(filler).append("\"]\n");
        break;
      default:
        log.append("[\"😀").append(filler).append("\\n").append(root).append("/a\"]\n");
    }
  }
  return log;
}

std::vector<std::string> said_by(const store::Outcome& outcome) {
  std::vector<std::string> said = {std::to_string(outcome.replacements),
                                   std::to_string(outcome.near_misses)};
  for (const store::Fault& fault : outcome.problems) said.push_back(fault.message);
  for (const store::Fault& fault : outcome.warnings) said.push_back(fault.message);
  for (const store::Change& change : outcome.changes) said.push_back(std::to_string(change.line));
  return said;
}

TEST(LongLogs, GiveTheSameResultOnAnyNumberOfThreads) {
  constexpr std::size_t kLines = 6000;  // enough for more faults than are listed
  const match::Matcher rules = moving("/old", "/new");
  store::json::Rewriter rewriter({.collect_changes = true});
  for (const bool wide : {false, true}) {
    const auto saved = [&](const std::string& root) {
      return wide ? harness::utf16(mixed_log(root, kLines), true) : mixed_log(root, kLines);
    };
    const std::string log = saved("/old");
    const harness::Result plain =
        harness::rewrite_lines(log, rules, {.collect_changes = true, .use_filter = false}, 1 << 20);
    ASSERT_EQ(plain.outcome.warnings.size(), 1001U);
    for (const unsigned threads : {1U, 2U, 50U}) {
      harness::CollectingSink sink;
      const store::Outcome outcome =
          rewriter.rewrite_lines(harness::source_of(log, 1001), rules, &sink, threads);
      EXPECT_TRUE(sink.old_bytes == log && sink.new_bytes == saved("/new")) << threads;
      EXPECT_EQ(said_by(outcome), said_by(plain.outcome)) << threads;
    }
  }
}

TEST(LongLogs, MayHaveLinesOfSeveralMegabytes) {
  const auto log = [](const std::string& root) {
    const std::string line = "[\"" + root + "\",\"" + std::string(3 << 20, 'x') + "\"]\n";
    return line + line + mixed_log(root, 50) + line + line;
  };
  const std::string before = log("/old");
  harness::CollectingSink sink;
  store::json::Rewriter({}).rewrite_lines(harness::source_of(before, 1 << 20),
                                          moving("/old", "/new"), &sink, 3);
  EXPECT_TRUE(sink.new_bytes == log("/new"));
}

class PieceSink final : public store::Sink {
 public:
  bool wants_content() const override { return true; }
  void keep(std::string_view /*bytes*/) override {}
  void replace(std::string_view before, std::string_view after) override {
    if (pieces.size() == fails_after) throw std::runtime_error("the disk is full");
    pieces.emplace_back(before, after);
  }
  void record_edits(std::string_view /*piece*/) override {}

  std::vector<std::pair<std::string, std::string>> pieces;
  std::size_t fails_after = std::string::npos;
};

TEST(LongLogs, AFailureOnAnyThreadEndsThePlan) {
  const std::string log = mixed_log("/old", 1000);
  const match::Matcher rules = moving("/old", "/new");
  store::json::Rewriter rewriter({});
  for (std::size_t calls = 0; calls < 40; calls += 3) {
    PieceSink sink;
    sink.fails_after = calls;
    EXPECT_THROW(rewriter.rewrite_lines(harness::source_of(log, 500), rules, &sink, 4),
                 std::runtime_error);
    EXPECT_EQ(sink.pieces.size(), calls);

    const store::Source source = harness::source_of(log, 500);
    std::size_t reads = 0;
    const auto failing = [&](char* buffer, std::size_t size) {
      if (reads++ == calls) throw std::runtime_error("cancelled");
      return source(buffer, size);
    };
    EXPECT_THROW(rewriter.rewrite_lines(failing, rules, nullptr, 4), std::runtime_error);
    EXPECT_EQ(reads, calls + 1);
  }
}

TEST(Pieces, AreOnlyTheBytesThatChange) {
  const std::string text = R"({"cwd":"/old/a","😀":"a long way further on: /old"})";
  const match::Matcher rules = moving("/old", "/n");
  store::json::Rewriter rewriter({});
  using Pieces = decltype(PieceSink::pieces);
  PieceSink sink;
  rewriter.rewrite(harness::Padded(text).view(), rules, &sink);
  EXPECT_EQ(std::exchange(sink.pieces, {}), Pieces(2, {"/old", "/n"}));

  const auto wide = [](std::string_view piece) { return harness::utf16(piece, false).substr(2); };
  const std::string log = harness::utf16(text + "\n\xEF\xBB\xBF" + text, false);
  rewriter.rewrite_lines(harness::source_of(log, 1000), rules, &sink);
  EXPECT_EQ(sink.pieces, Pieces(4, {wide("/old"), wide("/n")}));
}

}  // namespace
}  // namespace paths_align
