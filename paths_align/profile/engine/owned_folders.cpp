#include <algorithm>
#include <map>

#include "profile/engine/names.h"
#include "profile/engine/project_folder.h"
#include "profile/engine/reading.h"
#include "support/files.h"

namespace paths_align::profile {
namespace {

struct OwnedFolder {
  std::string path;
  match::Path owner;
};

class OwnedFolders {
 public:
  OwnedFolders(Planning& planning, const FolderRule& rule)
      : planning_(planning), fs_(planning.fs()), rule_(rule) {}

  void plan() {
    for (const Found& found : planning_.locations().find(rule_.path)) {
      if (found.type != os::FileType::directory) continue;
      if (auto owner = owner_of(found.path)) folders_.push_back({found.path, std::move(*owner)});
    }
    // Merges come first, as they claim files of the folders that stay.
    for (const OwnedFolder& folder : folders_) {
      const std::optional<match::Path> target = planning_.moved(folder.owner);
      if (target && is_due(folder)) plan_moving(folder, *target);
    }
    for (const OwnedFolder& folder : folders_) {
      if (!planning_.moved(folder.owner) && planning_.is_at_destination(folder.owner))
        plan_transfer(planning_, rule_, {folder.path, folder.path, {}, false});
    }
  }

 private:
  std::optional<match::Path> owner_of(const std::string& folder) {
    if (rule_.owner_file.empty()) return owner_by_name(name_of(folder));
    const std::string file = join(folder, rule_.owner_file);
    if (fs_.status(file).type != os::FileType::file) return std::nullopt;
    std::optional<match::Path> owner;
    if (rule_.owner_fields.empty()) {
      const std::string text = read_file(fs_, file).value_or("");
      owner = match::whole_path(text.substr(0, text.find_last_not_of("\r\n") + 1));
    } else if (const auto paths = paths_in(fs_, file, rule_.owner_fields); !paths.empty()) {
      owner = paths.front();
    }
    if (!owner && would_change(fs_, file, {}, planning_.job().matcher))
      planning_.refuse_shape(file, "it names the old path, but not where its project is expected");
    return owner;
  }

  std::optional<match::Path> owner_by_name(std::string_view name) {
    if (names_.empty()) {
      std::vector<match::Path> projects = planning_.known_projects();
      projects.push_back(planning_.job().move.from);
      for (match::Path& project : projects) {
        if (!planning_.moved(project) && !planning_.is_at_destination(project)) continue;
        const os::Status status = planning_.status_of(project);
        names_.emplace(rule_.name->name({project, status, this_system()}), project);
      }
    }
    const auto found = names_.find(std::string(name));
    return found != names_.end() ? std::optional(found->second) : std::nullopt;
  }

  bool is_due(const OwnedFolder& folder) const {
    return planning_.takes_whole_projects() &&
           planning_.is_due(rule_.owner_file.empty() ? folder.path
                                                     : join(folder.path, rule_.owner_file));
  }

  bool fits_its_name(const OwnedFolder& folder) const {
    return is_named_after(name_of(folder.path), rule_, folder.owner,
                          planning_.status_of(folder.owner));
  }

  void plan_moving(const OwnedFolder& folder, const match::Path& target) {
    const std::optional<std::string> destination =
        rule_.name == nullptr ? existing_folder(folder, target) : named_folder(folder, target);
    if (!destination) {
      return planning_.refuse_shape(
          folder.path, "neither this folder's name nor any other follows the expected rule");
    }
    const bool is_abandoned = rule_.name != nullptr && *destination == folder.path;
    plan_transfer(planning_, rule_, {folder.path, *destination, {}, !is_abandoned});
  }

  // A name that says nothing of the path can stay, unless the new path has a folder already.
  std::string existing_folder(const OwnedFolder& folder, const match::Path& target) const {
    for (const OwnedFolder& other : folders_) {
      if (other.owner.same_as(target) && !planning_.moved(other.owner)) return other.path;
    }
    return folder.path;
  }

  // Nothing if the rule cannot be trusted.
  std::optional<std::string> named_folder(const OwnedFolder& folder, const match::Path& target) {
    const os::Status status = planning_.status_of(folder.owner);
    const std::string destination = folder_for(fs_, rule_, folder.path, target, status);
    if (destination == folder.path || fits_its_name(folder)) return destination;
    if (!rule_.name->needs_status) return std::nullopt;

    // The name depends on the project's identity on its disk. That changes when the project comes
    // from another disk or is made again, and the application then abandons the earlier folder.
    const auto is_rival = [&](const OwnedFolder& other) {
      return other.owner.same_as(folder.owner) && &other != &folder &&
             (fits_its_name(other) ||
              std::pair(last_use(other), other.path) > std::pair(last_use(folder), folder.path));
    };
    if (status.type == os::FileType::missing || std::ranges::any_of(folders_, is_rival))
      return folder.path;
    const auto confirms_rule = [&](const OwnedFolder& other) { return fits_its_name(other); };
    if (std::ranges::none_of(folders_, confirms_rule)) return std::nullopt;
    return destination;
  }

  std::int64_t last_use(const OwnedFolder& folder) const {
    std::int64_t latest = 0;
    for (const Found& file : find_below(fs_, folder.path, "*"))
      latest = std::max(latest, fs_.status(file.path).modified);
    return latest;
  }

  Planning& planning_;
  os::FileSystem& fs_;
  const FolderRule& rule_;
  std::vector<OwnedFolder> folders_;
  std::map<std::string, match::Path> names_;
};

}  // namespace

void plan_owned_folders(Planning& planning, const FolderRule& rule) {
  OwnedFolders(planning, rule).plan();
}

}  // namespace paths_align::profile
