#include <gtest/gtest.h>

#include <string>
#include <utility>

#include "store/json/harness.h"

namespace paths_align {
namespace {

harness::Result planned(const std::string& lines, store::Policy policy = store::default_policy()) {
  return harness::rewrite_lines(lines, harness::moving("/old", "/new"), std::move(policy));
}

TEST(SignedReasoning, IsNoticedAnywhereInAFileThatChanges) {
  for (const std::string block :
       {R"({"m":[{"type":"thinking","thinking":"","signature":"c2ln"}]})",
        R"({"signature":"c2ln","x":{},"thinking":"t"})", R"([{"thoughtSignature":"c2ln"}])"}) {
    const std::string log = block + "\n[\"/old\"]\n";
    EXPECT_TRUE(planned(log).outcome.has_signed_reasoning) << block;
    EXPECT_TRUE(planned("[\"/old\"]\n" + block).outcome.has_signed_reasoning) << block;
    EXPECT_TRUE(planned(harness::utf16(log, false)).outcome.has_signed_reasoning) << block;
    for (const auto format : {harness::Format::document, harness::Format::text}) {
      const auto result =
          harness::rewrite("[\"/old\"," + block + "]", harness::moving("/old", "/new"),
                           store::default_policy(), format);
      EXPECT_TRUE(result.outcome.has_signed_reasoning) << block;
    }
    EXPECT_FALSE(planned(block + "\n[\"/other\"]\n").outcome.has_signed_reasoning) << block;
  }
}

TEST(SignedReasoning, IsNoOtherSignature) {
  for (const std::string block :
       {R"j({"signature":"f(int)"})j", R"({"thinking":"t","signature":""})",
        R"([{"thinking":"t"},{"signature":"s"}])", R"(["thoughtSignature"])"}) {
    EXPECT_FALSE(planned(block + "\n[\"/old\"]\n").outcome.has_signed_reasoning) << block;
  }
}

TEST(SignedReasoning, DoesNotMatterWhereTheConversationIsLeftAlone) {
  const std::string line = R"({"cwd":"/old","message":[{"thinking":"t","signature":"s"}]})";
  store::Policy skipping = store::default_policy();
  skipping.skip_keys.emplace_back("message");
  store::Policy taking = store::default_policy();
  taking.take = {{.fields = {{"cwd"}}}};
  for (const store::Policy& policy : {skipping, taking}) {
    const store::Outcome outcome = planned(line, policy).outcome;
    EXPECT_EQ(outcome.replacements, 1U);
    EXPECT_FALSE(outcome.has_signed_reasoning);
  }
}

const std::string kRolloutStart = R"({"ordinal":0,"type":"session_meta","payload":{"cwd":"/a"}})";
const std::string kRolloutTurn = R"({"type":"turn_context","payload":{"cwd":"/old"},"ordinal":1})";

TEST(Refusals, ARolloutWithOrdinalsIsLeftToItsProfile) {
  for (const std::string& log : {kRolloutStart + "\n[\"/old\"]\n", "{\"cut\n" + kRolloutTurn}) {
    store::json::Rewriter rewriter(store::default_policy());
    harness::CollectingSink sink;
    const store::Outcome outcome =
        rewriter.rewrite_lines(harness::source_of(log, 9), harness::moving("/old", "/new"), &sink);
    EXPECT_EQ(outcome.replacements, 0U);
    EXPECT_EQ(sink.new_bytes, sink.old_bytes);
    ASSERT_EQ(outcome.problems.size(), 1U);
    EXPECT_EQ(outcome.problems[0].kind, ProblemKind::needs_profile);
    EXPECT_NE(outcome.problems[0].message.find("--profile codex"), std::string::npos);
  }
  store::Policy profile = store::default_policy();
  profile.refusals.clear();
  EXPECT_EQ(planned(kRolloutTurn, profile).outcome.replacements, 1U);
}

TEST(Refusals, ConcernNoOtherLog) {
  EXPECT_TRUE(planned(kRolloutStart).outcome.problems.empty());
  for (const char* line : {R"({"type":"session_meta","payload":{"cwd":"/old","ordinal":1}})",
                           R"({"ordinal":1,"type":"click","payload":"/old"})"}) {
    EXPECT_EQ(planned(line).outcome.replacements, 1U) << line;
  }
}

}  // namespace
}  // namespace paths_align
