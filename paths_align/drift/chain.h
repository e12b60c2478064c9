#pragma once

#include <span>
#include <string>
#include <vector>

#include "match/matcher.h"

namespace paths_align::drift {

inline constexpr const char* kDrift = "drift";
inline constexpr const char* kAlias = "alias";
inline constexpr const char* kArgument = "argument";

struct Step {
  std::string source;  // one of the above
  match::Stage rules;
};

// What a stored path passes through, in order.
using Chain = std::vector<Step>;

// A chain of one step, or of none if there are no rules.
Chain chain_of(const char* source, match::Stage rules);

bool same_chain(const Chain& a, const Chain& b);

// Appends the steps that the chain does not amount to already, so that a file which is tried at
// every boot does not gather rules without end.
void extend(Chain& chain, const Chain& later);

match::Matcher matcher_for(std::span<const Step> steps);
// Where the rules take the path, which may be where it is.
match::Path destination(const match::Matcher& rules, const match::Path& path);

// Whether a rule only spells out a case of an earlier one in its stage, or moves nothing. Such
// rules steer the matcher, and are no news to a user.
bool is_auxiliary(const match::Rule& rule, const match::Stage& stage);

}  // namespace paths_align::drift
