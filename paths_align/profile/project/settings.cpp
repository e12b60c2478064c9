#include "profile/project/settings.h"

#include <algorithm>

#include "select/location.h"
#include "support/failure.h"
#include "support/files.h"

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
      roots_.push_back(
          root_of(job, folder, selection::read_config(job.planner.setting().fs, path)));
    } catch (const Failure& failure) {
      if (folder.empty()) problems.push_back(failure.problem());
      roots_.push_back(root_of(job, folder, {}));
      roots_.back().obstacle = failure.what();
    }
  }
  std::ranges::reverse(roots_);
  if (roots_.empty() || !roots_.back().folder.empty()) roots_.push_back(root_of(job, "", {}));
  // A workspace without a configuration of its own has that of the nearest root.
  for (const std::string& workspace : job.files.workspaces) {
    if (std::ranges::count(roots_, workspace, &Root::workspace) > 0) continue;
    const auto nearest = std::ranges::find_if(
        roots_, [&](const Root& root) { return is_at_or_below(workspace, root.folder); });
    Root own = *nearest;
    own.workspace = own.folder = workspace;
    roots_.insert(nearest, std::move(own));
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

  store::Policy policy = job.policy;
  policy.skip_keys.insert(policy.skip_keys.end(), config.skip_keys.begin(), config.skip_keys.end());
  policy.blobs = policy.blobs || config.blobs;
  root.for_workspace = job.planner.add_policy(policy);
  store::Policy for_also = policy;
  for_also.quote_commands = true;
  root.for_also = job.planner.add_policy(for_also);
  policy.is_history = false;
  root.for_others = job.planner.add_policy(policy);
  policy.reads_as_text = true;
  root.as_text = job.planner.add_policy(policy);
  return root;
}

// A pattern counts from the workspace, and from the root.
bool ProjectSettings::excludes(std::string_view path) const {
  return std::ranges::any_of(roots_, [&](const Root& root) {
    const auto is_excluded_from = [&](std::string_view folder) {
      return is_at_or_below(path, folder) && root.exclude.covers(part_below(path, folder), false);
    };
    return !root.exclude.empty() &&
           (is_excluded_from(root.folder) || (root.workspace && is_excluded_from(*root.workspace)));
  });
}

ProjectSettings::Reading ProjectSettings::reading_of(std::string_view path) const {
  for (const Root& root : roots_) {
    if (!root.obstacle.empty() && is_at_or_below(path, root.folder))
      return {root.for_others, root.as_text, &root.obstacle};
  }
  for (const Root& root : roots_) {
    if (root.workspace && is_at_or_below(path, *root.workspace)) {
      if (root.include.covers(part_below(path, *root.workspace), false))
        return {root.for_workspace};
      return {root.for_workspace, root.as_text};
    }
    if (!is_at_or_below(path, root.folder)) continue;
    if (!root.also.empty() && root.also.covers(part_below(path, root.folder), false))
      return {root.for_also};
    return {root.for_others, root.as_text};
  }
  return {};
}

}  // namespace paths_align::profile
