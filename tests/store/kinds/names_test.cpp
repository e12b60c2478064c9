#include "store/names.h"

#include <gtest/gtest.h>

namespace paths_align::store {
namespace {

TEST(Names, FitWholeNamesStartsAndEndsInAnyCase) {
  constexpr Names kNames = "Makefile *.c .env.* pre-* *bashrc";
  for (const char* name : {"makefile", "A.C", ".c", ".ENV.local", "pre-", ".bashrc"})
    EXPECT_TRUE(kNames.fit(name)) << name;
  for (const char* name : {"", "c", "Makefile.in", "GNUmakefile", "a.cc", ".env", "apre-a"})
    EXPECT_FALSE(kNames.fit(name)) << name;
}

TEST(Names, MayBeShorterThanTheirSummary) {
  constexpr Names kNames = "R *~ #*";
  for (const char* name : {"r", "~", "a.c~", "#a#"}) EXPECT_TRUE(kNames.fit(name)) << name;
  for (const char* name : {"", "rr", "~a"}) EXPECT_FALSE(kNames.fit(name)) << name;
  EXPECT_FALSE(Names().fit("a"));
}

}  // namespace
}  // namespace paths_align::store
