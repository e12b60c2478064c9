#pragma once

#include <string>
#include <vector>

#include "match/matcher.h"

namespace paths_align::drift {

inline constexpr const char* kDrift = "drift";
inline constexpr const char* kAlias = "alias";
inline constexpr const char* kArgument = "argument";

struct Step {
  std::string source;
  match::Stage rules;
};

// What a stored path passes through, in order.
using Chain = std::vector<Step>;

bool same_chain(const Chain& a, const Chain& b);

// Appends the steps that the chain does not amount to already, so that a file which is tried at
// every boot does not gather rules without end.
void extend(Chain& chain, const Chain& later);

// For text that is one path as a whole, such as a link's target. Agrees with the matcher.
match::Path follow(const Chain& chain, match::Path path);

}  // namespace paths_align::drift
