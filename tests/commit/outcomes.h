#pragma once

#include <gtest/gtest.h>

#include <string>

#include "commit/sandbox.h"

namespace paths_align::test {

inline testing::AssertionResult is_ok(const Report& report) {
  if (report.ok()) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << report.problems[0].path << ": " << report.problems[0].message;
}

// Each file is as in one tree or the other; one that is absent counts too.
inline testing::AssertionResult is_between(const Tree& files, const Tree& one, const Tree& other) {
  const auto at = [](const Tree& tree, const std::string& path) {
    return tree.contains(path) ? tree.at(path) : Item{os::FileType::missing};
  };
  for (const Tree* tree : {&files, &one, &other}) {
    for (const auto& item : *tree) {
      const Item found = at(files, item.first);
      if (found == at(one, item.first) || found == at(other, item.first)) continue;
      return testing::AssertionFailure() << item.first << " holds '" << found.content << "'";
    }
  }
  return testing::AssertionSuccess();
}

inline testing::AssertionResult is_exactly(const Tree& files, const Tree& wanted) {
  return is_between(files, wanted, wanted);
}

}  // namespace paths_align::test
