#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "drift/path_set.h"
#include "match/ascii.h"
#include "profile/engine/project_folder.h"
#include "profile/engine/reading.h"
#include "profile/project/files.h"
#include "support/files.h"
#include "support/shell.h"

namespace paths_align::profile {
namespace {

constexpr std::size_t kLongestName = 255;

// A folder, or a single file, and the project whose state it is.
struct OwnedFolder {
  std::string path;
  match::Path owner;
};

class OwnedFolders {
 public:
  OwnedFolders(Planning& planning, const FolderRule& rule)
      : planning_(planning), fs_(planning.fs()), rule_(rule) {}

  void plan() {
    find_owners();
    for (const OwnedFolder& folder : folders_) {
      if (!planning_.moved(folder.owner))
        staying_.try_emplace(drift::path_key(folder.owner), folder.path);
    }
    // Merges come first, as they claim files of the folders that stay.
    for (const OwnedFolder& folder : folders_) {
      const std::optional<match::Path> target = planning_.moved(folder.owner);
      if (target && is_due(folder)) plan_moving(folder, *target);
    }
    for (const OwnedFolder& folder : folders_) {
      if (!planning_.moved(folder.owner) && planning_.is_at_destination(folder.owner))
        plan_transfer(planning_, rule_, {folder.path, folder.path, {}, false, former_path(folder)});
    }
  }

 private:
  void find_owners() {
    std::vector<std::string> unowned;
    for (Found& found : planning_.locations().find(rule_.path)) {
      if ((found.type == os::FileType::directory) == rule_.is_for_files) continue;
      if (auto owner = stated_owner(found.path)) {
        folders_.push_back({std::move(found.path), std::move(*owner)});
      } else if (!rule_.owner_file || rule_.is_for_files) {
        unowned.push_back(std::move(found.path));
      }
    }
    if (unowned.empty()) return;
    const std::vector<match::Path> projects = possible_owners();
    std::vector<std::string> names;
    std::multimap<std::string, std::size_t> by_name;  // without a wildcard, only equals can fit
    const auto key = [&](std::string_view name) {
      return name_rule().has_wildcard() ? std::string() : match::lowered(name);
    };
    for (const match::Path& project : projects)
      by_name.emplace(key(names.emplace_back(name_for(project, project))), by_name.size());
    for (const std::string& path : unowned) {
      for (auto [each, end] = by_name.equal_range(key(name_of(path))); each != end; ++each) {
        const std::size_t at = each->second;
        if (!name_rule().find(names[at], name_of(path), projects[at].is_windows())) continue;
        folders_.push_back({path, projects[at]});
        break;
      }
    }
    if (folders_.empty() && !rule_.is_optional) doubt_the_rule(unowned);
  }

  std::optional<match::Path> stated_owner(const std::string& folder) {
    if (!rule_.owner_file) return std::nullopt;
    const std::string file = join(folder, *rule_.owner_file);
    const os::FileType type = fs_.status(file).type;
    if (type == os::FileType::link && rule_.is_for_files)
      return match::whole_path(fs_.read_link(file));
    if (type != os::FileType::file) return std::nullopt;
    std::optional<match::Path> owner = first_path_in(fs_, file, rule_.owner_fields);
    if (!owner && !rule_.is_optional && would_change(fs_, file, {}, planning_.matcher()))
      planning_.refuse_shape(file, "it names the old path, but not where its project is expected");
    return owner;
  }

  // The deepest first, as a name with a `*` may also fit the projects above its own.
  std::vector<match::Path> possible_owners() const {
    const Move& move = planning_.job().move;
    std::vector<match::Path> projects = planning_.known_projects();
    for (const OwnedFolder& folder : folders_) projects.push_back(folder.owner);
    for (const std::string& subfolder : subfolders_with_the_sign()) {
      projects.push_back(move.from.joined(subfolder));
      projects.push_back(move.to.joined(subfolder));
    }
    std::ranges::stable_sort(projects, std::greater(),
                             [](const match::Path& path) { return path.names().size(); });
    return projects;
  }

  // They are relative to the folder that moves, which is always among them.
  std::set<std::string> subfolders_with_the_sign() const {
    std::set<std::string> subfolders{""};
    const ApplicationJob& job = planning_.job();
    const auto top = match::Path::parse(planning_.place_of(job.move.from).value_or(""));
    if (rule_.found_by.empty() || !top) return subfolders;
    const ProjectWalk walk{.include = {rule_.found_by},
                           .exclude = {"node_modules", "site-packages"},
                           .workers = job.planner.workers()};
    for (const ProjectFiles::File& file : find_project_files(fs_, *top, walk).files)
      subfolders.emplace(parent_of(file.path));
    return subfolders;
  }

  // Passing them all over would look like success, when the rule may be wrong.
  void doubt_the_rule(const std::vector<std::string>& unexplained) {
    const auto moves = [&](const match::Path& path) { return planning_.moved(path).has_value(); };
    const auto names_old_path = [&](const std::string& folder) {
      return std::ranges::any_of(rule_.files, [&](const FileRule& rule) {
        return std::ranges::any_of(files_of(fs_, rule, {folder}), [&](const Found& file) {
          return file.type == os::FileType::file && !rule.changes_nothing() &&
                 would_change(fs_, file.path, planning_.policy_for(rule, file.path),
                              planning_.matcher());
        });
      });
    };
    if (std::ranges::any_of(planning_.known_projects(), moves) ||
        std::ranges::any_of(unexplained, names_old_path)) {
      const match::Path& from = planning_.job().move.from;
      planning_.refuse_shape(std::string(parent_of(unexplained.front())),
                             "the rule for names explains none of those here, and gives " +
                                 from.text() + " the name " + name_for(from, from));
    }
  }

  const NameRule& name_rule() const { return rule_.name.value(); }

  // The name that `project` has at `path`, before the run changes its content.
  std::string name_for(const match::Path& project, const match::Path& path) const {
    return name_rule().name(
        {path, name_rule().needs_status() ? planning_.status_of(project) : os::Status(),
         content_of(project)});
  }

  std::string content_of(const match::Path& file) const {
    if (!name_rule().needs_content() || planning_.status_of(file).type != os::FileType::file)
      return {};
    return read_file(fs_, planning_.place_of(file).value_or("")).value_or("");
  }

  bool is_due(const OwnedFolder& folder) const {
    return planning_.takes_whole_projects() &&
           planning_.is_due(join(folder.path, rule_.owner_file.value_or("")));
  }

  std::optional<std::size_t> find_own_name(const OwnedFolder& folder) const {
    return name_rule().find(name_for(folder.owner, folder.owner), name_of(folder.path),
                            folder.owner.is_windows());
  }

  // The folder's name with `part` in place of what the rule makes of its owner.
  std::string renamed(const OwnedFolder& folder, const std::string& part) const {
    const std::optional<std::size_t> at = find_own_name(folder);
    if (!at) return part;
    return std::string(name_of(folder.path))
        .replace(*at, name_for(folder.owner, folder.owner).size(), part);
  }

  std::string former_path(const OwnedFolder& folder) const {
    const Move& move = planning_.job().move;
    const std::optional<match::Path> before = folder.owner.moved(move.to, move.from);
    if (!rule_.is_whole || !rule_.name || !before) return {};
    return join(parent_of(folder.path), renamed(folder, name_for(folder.owner, *before)));
  }

  void plan_moving(const OwnedFolder& folder, const match::Path& target) {
    if (!rule_.name)
      return plan_transfer(planning_, rule_, {folder.path, existing_folder(folder, target)});
    std::string part = name_for(folder.owner, target);
    if (!find_own_name(folder)) {
      if (name_rule().find(part, name_of(folder.path), false))  // the user has renamed it by hand
        return plan_transfer(planning_, rule_, {folder.path, folder.path, {}, false});
      if (!may_follow_all_the_same(folder)) return;
    }
    if (name_rule().needs_content()) {
      const std::optional<std::string> content = planning_.content_after(
          planning_.place_of(folder.owner).value_or(""), content_of(folder.owner));
      if (!content) return leave(folder, target, "the run changes what it vouches for");
      part = name_rule().name({target, {}, *content});
    }
    const std::string name = renamed(folder, part);
    if (name.size() > kLongestName) return leave(folder, target, "its new name would be too long");
    const std::string destination = rule_.is_for_files ? join(parent_of(folder.path), name)
                                                       : folder_beside(fs_, folder.path, name);
    if (destination != folder.path && rule_.is_whole && is_taken(destination, folder)) {
      // A file that NEW has already does the same job. A folder there may be all but empty.
      return leave(folder, target, rule_.is_for_files ? "" : "the new folder has its own");
    }
    planning_.renamed.emplace(name_for(folder.owner, folder.owner), part);
    plan_transfer(planning_, rule_, {folder.path, destination, {}, destination != folder.path});
  }

  bool is_taken(const std::string& path, const OwnedFolder& folder) const {
    const os::Status there = fs_.status(path);
    const bool differs_only_in_case = there.id != 0 && there.id == fs_.status(folder.path).id;
    return there.type != os::FileType::missing && !differs_only_in_case;
  }

  // Without a cause, or a remedy, the user has nothing to do.
  void leave(const OwnedFolder& folder, const match::Path& target, const std::string& cause) {
    const std::string& title = planning_.installation().title;
    if (rule_.remedy.empty() || cause.empty())
      return planning_.pass_over(folder.path, {.kept = "earlier state of " + title});
    std::vector<std::string> words = rule_.command;
    for (std::string& word : words) word = replaced(word, "{path}", target.text());
    const std::string command = words.empty() ? "" : command_line(words);
    planning_.pass_over(
        folder.path,
        {.leftover = store::Leftover{
             .kind = title, .remedy = cause + ": " + rule_.remedy, .command = command}});
  }

  // A name that says nothing of the path can stay, unless the new path has a folder already.
  std::string existing_folder(const OwnedFolder& folder, const match::Path& target) const {
    const auto other = staying_.find(drift::path_key(target));
    return other != staying_.end() ? other->second : folder.path;
  }

  // For a folder whose name the rule does not explain. If it may not follow, this deals with it.
  bool may_follow_all_the_same(const OwnedFolder& folder) {
    if (name_rule().needs_content()) {
      planning_.pass_over(folder.path, {.kept = "trust that had lapsed"});
      return false;
    }
    if (rule_.is_optional) return false;
    // The name depends on the project's identity on its disk. That changes when the project comes
    // from another disk or is made again, and the application then abandons the earlier folder.
    if (name_rule().needs_status()) {
      const auto is_rival = [&](const OwnedFolder& other) {
        return other.owner.same_as(folder.owner) && &other != &folder &&
               (find_own_name(other) ||
                std::pair(last_use(other), other.path) > std::pair(last_use(folder), folder.path));
      };
      if (!planning_.place_of(folder.owner) || std::ranges::any_of(folders_, is_rival)) {
        plan_transfer(planning_, rule_, {folder.path, folder.path, {}, false});
        return false;
      }
      const auto confirms = [&](const OwnedFolder& other) {
        return find_own_name(other).has_value();
      };
      if (std::ranges::any_of(folders_, confirms)) return true;
    }
    planning_.refuse_shape(folder.path, "it belongs to " + folder.owner.text() +
                                            ", for which the rule for names gives " +
                                            name_for(folder.owner, folder.owner));
    return false;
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
  std::map<std::u32string, std::string> staying_;  // the folders whose owner does not move
};

}  // namespace

void plan_owned_folders(Planning& planning, const FolderRule& rule) {
  OwnedFolders(planning, rule).plan();
}

}  // namespace paths_align::profile
