#pragma once

#include <string>
#include <string_view>

#include "plan/planner.h"
#include "profile/home/home_files.h"
#include "profile/relocation.h"

// The `home` profile: the user's settings, whichever program they belong to.
namespace paths_align::profile {

inline constexpr std::string_view kHome = "home";

struct HomeJob : Job {
  const Relocation& relocation;
};

// Those files that name an old path get the verdicts that a project's would, except that logs and
// histories are kept, and databases and large files left.
Repair plan_home(const HomeJob& job, HomeFiles found);

}  // namespace paths_align::profile
