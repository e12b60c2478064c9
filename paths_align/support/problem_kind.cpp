#include "support/problem_kind.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace paths_align {
namespace {

// In the order of the enum, which is that of the alphabet.
constexpr auto kProblemKinds = std::to_array<std::string_view>(
    {"alias",         "busy",          "changed",      "config",
     "copy",          "database",      "drift",        "encoding",
     "internal",      "interrupted",   "invalid_json", "invalid_toml",
     "invalid_xml",   "invalid_yaml",  "invalid_zstd", "io",
     "key_conflict",  "leftover",      "limit",        "link",
     "needs_profile", "not_found",     "placeholder",  "retry",
     "state",         "unknown_shape", "unproven",     "unsafe_command",
     "unwritable",    "usage"});
static_assert(kProblemKinds.size() == static_cast<std::size_t>(ProblemKind::usage) + 1 &&
              std::ranges::is_sorted(kProblemKinds));

}  // namespace

std::string kind_name(ProblemKind kind) {
  return std::string(kProblemKinds.at(static_cast<std::size_t>(kind)));
}

ProblemKind kind_of(const Report::Problem& problem) {
  const auto index = std::ranges::find(kProblemKinds, problem.kind) - kProblemKinds.begin();
  return index < std::ssize(kProblemKinds) ? static_cast<ProblemKind>(index)
                                           : ProblemKind::internal;
}

}  // namespace paths_align
