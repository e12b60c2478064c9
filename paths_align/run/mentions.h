#pragma once

#include <cstddef>
#include <set>
#include <span>
#include <vector>

#include "match/matcher.h"
#include "run/session.h"

namespace paths_align::run {

struct Mentions {
  std::set<std::size_t> rules;  // by index
  bool is_unclear = false;      // the file is unreadable, or may hold an OLD that cannot be reached

  bool may_hold_any() const { return is_unclear || !rules.empty(); }
};

// For each file, the rules that would change it. Text under a `settled` path counts for no rule
// with a shorter OLD. Changes and reports nothing.
std::vector<Mentions> find_mentions(const Session& session,
                                    std::span<const selection::FoundFile> files, match::Stage rules,
                                    std::span<const match::Path> settled = {});

}  // namespace paths_align::run
