#include "profile/codex/line_table.h"

#include <gtest/gtest.h>

namespace paths_align::profile::codex {
namespace {

// A fork's lines 7 and 8, a damaged line, and line 8 again, as after a crash.
LineTable sample() {
  LineTable lines;
  lines.add(7, 100, 110);
  lines.add(8, 50, 50);
  lines.add(std::nullopt, 5, 5);
  lines.add(8, 20, 30);
  return lines;
}

TEST(LineTable, AnOffsetThatAgreesWithItsOrdinalFollowsItsLine) {
  EXPECT_EQ(sample().start_of(7, 0), 0);
  EXPECT_EQ(sample().start_of(8, 100), 110);
  EXPECT_EQ(sample().start_of(8, 155), 165);
  EXPECT_EQ(sample().end_of(8, 150), 160);
  EXPECT_EQ(sample().end_of(8, 155), 165);
  EXPECT_EQ(sample().end_of(8, 175), 195);
}

TEST(LineTable, AStaleOffsetIsWorkedOutFromItsOrdinal) {
  EXPECT_EQ(sample().end_of(7, 93), 110);
  EXPECT_EQ(sample().end_of(7, 150), 110);
  EXPECT_EQ(sample().start_of(8, 9999), 110);
}

TEST(LineTable, WithoutItsOrdinalAnOffsetMustStandBetweenLines) {
  EXPECT_EQ(sample().end_of(6, 0), 0);
  EXPECT_EQ(sample().end_of(99, 175), 195);
  EXPECT_EQ(sample().end_of(99, 174), std::nullopt);
}

}  // namespace
}  // namespace paths_align::profile::codex
