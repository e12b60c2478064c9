#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "profile/home/home_files.h"
#include "profile/project/project.h"

// The `home` profile: the user's settings, whichever program they belong to.
namespace paths_align::profile {

inline constexpr std::string_view kHome = "home";

struct HomeJob {
  plan::Planner& planner;
  plan::Places& places;
  std::uint32_t group;
  const Relocation& relocation;
  store::Policy policy;
  std::function<void(std::size_t done, std::size_t total)> on_progress;
};

// Those files that name an old path get the verdicts that a project's would, except that logs and
// histories are kept, and databases and large files left. There is one repair for each place.
std::vector<ProjectRepair> plan_home(const HomeJob& job, HomeFiles found);

}  // namespace paths_align::profile
