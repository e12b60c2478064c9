#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>

#include "run/workspace/session.h"

namespace paths_align::doctor_detail {

using Counts = std::unordered_map<std::string, std::uint64_t>;

// How often the selected files hold each string that begins like a path. Reports those that it
// cannot read.
Counts collect(const run::Session& session, const selection::Found& found);

}  // namespace paths_align::doctor_detail
