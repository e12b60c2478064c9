#pragma once

#include <cstdio>
#include <cstdlib>

namespace paths_align {

// libFuzzer saves the input of a run that aborts.
inline void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "broken promise: %s\n", promise);
  std::abort();
}

}  // namespace paths_align
