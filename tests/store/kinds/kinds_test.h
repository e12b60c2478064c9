#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "os/scratch_test.h"
#include "store/json/harness.h"
#include "store/kinds/planned_file.h"

namespace paths_align::harness {

class KindsTest : public os::ScratchTest {
 protected:
  // `name` may have folders in it.
  PlannedFile plan(const std::string& name, std::string_view bytes, std::string_view from,
                   std::string_view to) {
    for (auto slash = name.find('/'); slash != std::string::npos;
         slash = name.find('/', slash + 1)) {
      fs_.create_directory(at(name.substr(0, slash)));
    }
    store::Stores stores(policy_);
    PlannedFile planned = plan_file(stores, at(name), bytes, moving(from, to));
    EXPECT_TRUE(planned.saw_the_file);
    return planned;
  }

  // Also checks that a second run changes nothing, and that a further move finds what was written.
  void expect_rewrite(const std::string& name, std::string_view from, std::string_view to,
                      std::string_view before, std::string_view after) {
    const PlannedFile planned = plan(name, before, from, to);
    EXPECT_EQ(planned.bytes, after);
    EXPECT_TRUE(planned.outcome.problems.empty()) << planned.outcome.problems.front().message;
    EXPECT_EQ(plan(name, after, from, to).outcome.replacements, 0U) << after;
    EXPECT_EQ(plan(name, after, to, from).outcome.replacements, planned.outcome.replacements)
        << after;
  }

  store::Policy policy_;
};

}  // namespace paths_align::harness
