#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "drift/memory.h"
#include "run/workspace/session.h"

// Paths that may be stale, but that only the user can judge. Each function warns of those that some
// file does hold, gives the command that would rewrite them, and returns what it warned of.
namespace paths_align::run {

struct OtherRoots {
  std::vector<drift::Doubt> doubts;
  // By the key of a dialogue.json: the rules that its folder gets anyway.
  std::map<std::string, const match::Stage*, std::less<>> own_rules;
  std::vector<match::Path> settled;  // the root, and what every file is healed from
};

// Reads every selected file.
std::vector<drift::Doubt> warn_of_other_roots(const Session& session, const OtherRoots& roots);

std::vector<drift::Doubt> warn_of_held_retries(const Session& session,
                                               const std::vector<drift::Doubt>& doubts);

// Names the files that hold the OLD of one of these rules, which only --full applies.
void warn_of_earlier_roots(const Session& session, std::span<const selection::FoundFile> files,
                           const match::Stage& rules, std::span<const match::Path> settled);

}  // namespace paths_align::run
