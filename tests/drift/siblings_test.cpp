#include "drift/drift.h"

#include "drift/memory.h"
#include "os/scratch_test.h"

namespace paths_align::drift {
namespace {

class Siblings : public os::ScratchTest {
 protected:
  match::Rule rule_for(const std::string& from, const std::string& to) {
    match::Stage rules{{match::Path::parse(at(from)).value(), match::Path::parse(at(to)).value()}};
    SiblingFinder(fs_).fill(rules);
    return rules[0];
  }
};

TEST_F(Siblings, AreTheLongerNamesBesideOldButNotNew) {
  for (const char* name : {"T", "TV", "TV Kids", "TV Shows", "UHD TV"})
    fs_.create_directory(at(name));
  put("TV, old.txt", "");
  EXPECT_EQ(rule_for("TV", "TV Shows").siblings,
            (std::vector<std::string>{"TV Kids", "TV, old.txt"}));
  EXPECT_TRUE(rule_for("gone/TV", "TV").siblings.empty());
}

TEST_F(Siblings, ReachRetriesAndRecovery) {
  fs_.create_directory(at("TV Kids"));
  const Chain chain{{kArgument, {rule_for("TV", "Shows")}}};
  const std::vector<std::string> wanted{"TV Kids"};
  Memory memory;
  memory.retries["a.json"].chain = std::make_shared<Chain>(chain);
  EXPECT_EQ(
      read_memory(to_text(memory)).value().retries.at("a.json").chain->at(0).rules[0].siblings,
      wanted);
  const Intent intent = read_intent(to_text(Intent{.chains = {chain}, .blobs = true})).value();
  EXPECT_EQ(intent.chains[0][0].rules[0].siblings, wanted);
  EXPECT_TRUE(intent.blobs);
}

}  // namespace
}  // namespace paths_align::drift
