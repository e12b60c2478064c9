#include "profile/project_settings.h"

#include <algorithm>

#include "select/config.h"
#include "select/location.h"
#include "support/failure.h"
#include "support/files.h"

namespace paths_align::profile {
namespace {

std::string_view part_below(std::string_view path, std::string_view folder) {
  return path.substr(folder.empty() ? 0 : std::min(folder.size() + 1, path.size()));
}

}  // namespace

ProjectSettings::ProjectSettings(const ProjectJob& job, std::vector<Report::Problem>& problems)
    : policy_(job.planner.add_policy(job.policy)) {
  for (const std::string& folder : job.files.roots) {
    try {
      roots_.push_back(read(job, folder));
    } catch (const Failure& failure) {
      problems.push_back(failure.problem());
      roots_.push_back({folder, true});
    }
  }
  std::ranges::reverse(roots_);
}

ProjectSettings::Root ProjectSettings::read(const ProjectJob& job, const std::string& folder) {
  const match::Path& top = job.relocation.folder();
  const selection::Config config =
      selection::read_config(job.planner.setting().fs, top.joined(folder));
  Root root{.folder = folder,
            .exclude = selection::GlobSet(config.exclude),
            .also = selection::GlobSet(config.also)};
  const std::optional<match::Path> absolute = match::Path::parse(config.workspace);
  const std::optional<match::Path> workspace =
      absolute ? job.relocation.on_disk(job.relocation.followed(*absolute))
               : top.joined(folder).joined(config.workspace);
  if (workspace && top.contains(*workspace))
    root.workspace = selection::relative_to(top, *workspace);

  store::Policy policy = job.policy;
  policy.skip_keys.insert(policy.skip_keys.end(), config.skip_keys.begin(), config.skip_keys.end());
  policy.blobs = policy.blobs || config.blobs;
  root.policy = job.planner.add_policy(policy);
  policy.quote_commands = true;
  root.policy_for_also = job.planner.add_policy(policy);
  return root;
}

bool ProjectSettings::excludes(std::string_view path) const {
  return std::ranges::any_of(roots_, [&](const Root& root) {
    if (root.is_unreadable) return is_at_or_below(path, root.folder);
    return root.workspace && !root.exclude.empty() && is_at_or_below(path, *root.workspace) &&
           root.exclude.covers(part_below(path, *root.workspace), false);
  });
}

plan::PolicyId ProjectSettings::policy_of(std::string_view path) const {
  for (const Root& root : roots_) {
    if (root.workspace && is_at_or_below(path, *root.workspace)) return root.policy;
    if (!is_at_or_below(path, root.folder)) continue;
    const bool is_also =
        !root.also.empty() && root.also.covers(part_below(path, root.folder), false);
    return is_also ? root.policy_for_also : root.policy;
  }
  return policy_;
}

}  // namespace paths_align::profile
