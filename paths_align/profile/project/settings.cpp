#include "profile/project/settings.h"

#include <algorithm>

#include <set>
#include "select/location.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/lists.h"

namespace paths_align::profile {
namespace {

std::string_view part_below(std::string_view path, std::string_view folder) {
  return path.substr(folder.empty() ? 0 : std::min(folder.size() + 1, path.size()));
}

}  // namespace

ProjectSettings::ProjectSettings(const ProjectJob& job, std::vector<Report::Problem>& problems) {
  for (const std::string& folder : job.files.roots) {
    try {
      const match::Path path = job.relocation.folder().joined(folder);
      roots_.push_back(root_of(job, folder, selection::read_config(job.planner.fs(), path)));
    } catch (const Failure& failure) {
      if (folder.empty()) problems.push_back(failure.problem());
      roots_.push_back(root_of(job, folder, {}));
      roots_.back().obstacle = failure.what();
    }
  }
  std::ranges::reverse(roots_);
  if (roots_.empty() || !roots_.back().folder.empty()) roots_.push_back(root_of(job, "", {}));
  // A workspace without a configuration of its own has that of the nearest root.
  std::vector<Root> unconfigured;
  std::set<std::optional<std::string>> configured;
  for (const Root& root : roots_) configured.insert(root.workspace);
  for (const std::string& workspace : job.files.workspaces) {
    if (configured.contains(workspace)) continue;
    Root& own = unconfigured.emplace_back(*std::ranges::find_if(
        roots_, [&](const Root& root) { return is_at_or_below(workspace, root.folder); }));
    own.workspace = own.folder = workspace;
  }
  roots_.insert(roots_.begin(), unconfigured.begin(), unconfigured.end());
  std::ranges::stable_sort(roots_, std::greater(), &Root::folder);
  for (std::size_t index = 0; index < roots_.size(); ++index) {
    by_folder_.emplace(roots_[index].folder, index);
    if (const auto& workspace = roots_[index].workspace) by_folder_.emplace(*workspace, index);
  }
}

ProjectSettings::Root ProjectSettings::root_of(const ProjectJob& job, const std::string& folder,
                                               const selection::Config& config) {
  const match::Path& top = job.relocation.folder();
  Root root{.folder = folder,
            .include = selection::GlobSet(config.include),
            .exclude = selection::GlobSet(config.exclude),
            .also = selection::GlobSet(config.also)};
  const std::optional<match::Path> absolute = match::Path::parse(config.workspace);
  const std::optional<match::Path> workspace =
      absolute ? job.relocation.on_disk(job.relocation.followed(*absolute))
               : top.joined(folder).joined(config.workspace);
  if (workspace && top.contains(*workspace))
    root.workspace = selection::relative_to(top, *workspace);

  // Each policy has stores of its own, whose buffers would add up over thousands of workspaces.
  const auto [known, is_new] = policies_.try_emplace({config.skip_keys, config.blobs});
  if (is_new) known->second = policies_for(job, config);
  root.policies = known->second;
  return root;
}

ProjectSettings::Policies ProjectSettings::policies_for(const ProjectJob& job,
                                                        const selection::Config& config) {
  Policies ids;
  store::Policy policy = job.policy;
  add_all(policy.skip_keys, config.skip_keys);
  policy.blobs = policy.blobs || config.blobs;
  ids.for_workspace = job.planner.add_policy(policy);
  store::Policy for_also = policy;
  for_also.quote_commands = true;
  ids.for_also = job.planner.add_policy(for_also);
  policy.is_history = false;
  ids.for_others = job.planner.add_policy(policy);
  policy.reads_as_text = true;
  ids.as_text = job.planner.add_policy(policy);
  return ids;
}

std::vector<const ProjectSettings::Root*> ProjectSettings::roots_above(
    std::string_view path) const {
  if (roots_.size() == 1) return {roots_.data()};
  std::vector<const Root*> found;
  do {
    path = parent_of(path);
    for (auto [each, end] = by_folder_.equal_range(path); each != end; ++each)
      found.push_back(&roots_[each->second]);
  } while (!path.empty());
  std::ranges::sort(found);
  return found;
}

// A pattern counts from the workspace, and from the root.
bool ProjectSettings::excludes(std::string_view path) const {
  if (roots_.size() == 1 && roots_.front().exclude.empty()) return false;  // as is usual
  return std::ranges::any_of(roots_above(path), [&](const Root* each) {
    const Root& root = *each;
    const auto is_excluded_from = [&](std::string_view folder) {
      return is_at_or_below(path, folder) && root.exclude.covers(part_below(path, folder), false);
    };
    return !root.exclude.empty() &&
           (is_excluded_from(root.folder) || (root.workspace && is_excluded_from(*root.workspace)));
  });
}

ProjectSettings::Reading ProjectSettings::reading_of(std::string_view path) const {
  const std::vector<const Root*> roots = roots_above(path);
  for (const Root* root : roots) {
    if (!root->obstacle.empty() && is_at_or_below(path, root->folder))
      return {root->policies.for_others, root->policies.as_text, &root->obstacle};
  }
  for (const Root* root : roots) {
    const Policies& policies = root->policies;
    if (root->workspace && is_at_or_below(path, *root->workspace)) {
      if (root->include.covers(part_below(path, *root->workspace), false))
        return {policies.for_workspace};
      return {policies.for_workspace, policies.as_text};
    }
    if (!is_at_or_below(path, root->folder)) continue;
    if (!root->also.empty() && root->also.covers(part_below(path, root->folder), false))
      return {policies.for_also};
    return {policies.for_others, policies.as_text};
  }
  return {};
}

}  // namespace paths_align::profile
