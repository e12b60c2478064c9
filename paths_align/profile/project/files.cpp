#include "profile/project/files.h"

#include <algorithm>
#include <mutex>

#include "select/glob.h"
#include "select/location.h"
#include "select/selection.h"
#include "select/walk.h"
#include "support/files.h"
#include "support/lists.h"
#include "support/text.h"

namespace paths_align::profile {
namespace {

using os::FileType;
using selection::Verdict;

// A file or folder whose content is not the project's, where it overlaps the project.
struct ForeignPart {
  std::string relative;                // to the project
  std::string absolute;                // the same place, as its owner spells it
  const Application* owner = nullptr;  // null if all of it is off limits
};

class ProjectFinder {
 public:
  ProjectFinder(os::FileSystem& fs, const match::Path& top, const ProjectWalk& options)
      : fs_(fs),
        top_(top),
        options_(options),
        include_(options.include),
        exclude_(options.exclude) {
    if (const auto state = selection::user_state_folder()) add_foreign(*state, nullptr);
    if (options.applications == nullptr) return;
    for (const auto& application : options.applications->all) {
      for (const std::string& home : application->homes()) add_foreign(home, application.get());
    }
  }

  ProjectFiles find() {
    selection::Tree tree =
        selection::walk(fs_, top_.text(),
                        {.workers = options_.workers,
                         .judge = [this](std::string_view path, FileType type, const auto& folder) {
                           return judge(path, type, folder.is_selected);
                         }});
    for (selection::Tree::Folder& folder : tree.folders) {
      if (folder.error) found_.unreadable.push_back(std::move(*folder.error));
    }
    found_.files.reserve(tree.entries.size());
    for (selection::Tree::Entry& entry : tree.entries) {
      const auto holds_it = [&](const std::string& bare) {
        return is_at_or_below(entry.path, bare);
      };
      if (std::ranges::any_of(bare_repositories_, holds_it)) continue;
      (entry.is_placeholder ? found_.placeholders : found_.files)
          .push_back({std::move(entry.path), entry.type == FileType::link});
    }
    add_all(found_.git_folders, bare_repositories_);
    for (auto* list : {&found_.git_folders, &found_.git_files, &found_.roots, &found_.state_holders,
                       &found_.workspaces}) {
      sort_without_repeats(*list);
    }
    return std::move(found_);
  }

 private:
  // Either side may be reached through a link, as a home folder kept with the dotfiles is.
  void add_foreign(const std::string& path, const Application* owner) {
    const auto top = match::Path::parse(fs_.real_path(top_.text()).value_or(""));
    const auto real = match::Path::parse(fs_.real_path(path).value_or(""));
    if (!top || !real) return;
    if (top->contains(*real)) {
      foreign_.push_back({selection::relative_to(*top, *real), path, owner});
    } else if (real->contains(*top)) {
      foreign_.push_back({"", join(path, selection::relative_to(*real, *top)), owner});
    }
  }

  bool is_foreign(std::string_view path, bool is_folder) const {
    return std::ranges::any_of(foreign_, [&](const ForeignPart& part) {
      if (!is_at_or_below(path, part.relative)) return false;
      if (part.owner == nullptr) return true;
      std::string_view rest = path.substr(part.relative.size());
      if (rest.starts_with('/')) rest.remove_prefix(1);
      return !is_folder && part.owner->covers(join(part.absolute, rest));
    });
  }

  // Git tells a repository by the same three names.
  bool is_bare_repository(std::string_view folder) const {
    const std::string absolute = join(top_.text(), folder);
    return fs_.is_file(join(absolute, "HEAD")) && fs_.is_folder(join(absolute, "refs"));
  }

  bool shows_workspace(std::string_view path, bool is_folder) const {
    const std::string_view name = name_of(path);
    if (!is_folder) return name == selection::kAliasTableName;
    if (name == "agents") return name_of(parent_of(path)) == "workspace";
    return name == selection::kStateName &&
           selection::may_exist(fs_, top_.joined(join(path, "memory.json")));
  }

  Verdict note(std::vector<std::string>& list, std::string_view path) {
    const std::scoped_lock lock(mutex_);
    list.emplace_back(path);
    return Verdict::skipped;
  }

  Verdict judge(std::string_view path, FileType type, bool is_folder_included) {
    const std::string_view name = name_of(path);
    const bool is_folder = type == FileType::directory;
    if (options_.takes && !options_.takes(path, type)) return Verdict::skipped;
    if (type == FileType::other || is_foreign(path, is_folder) ||
        (!exclude_.empty() && exclude_.verdict(path, is_folder).value_or(false))) {
      return Verdict::skipped;
    }
    if (is_folder && name == "objects" && is_bare_repository(parent_of(path)))
      return note(bare_repositories_, parent_of(path));
    if (shows_workspace(path, is_folder)) note(found_.workspaces, parent_of(path));
    if (selection::is_never_scanned(name) && !takes_all_the_same(path, type))
      return Verdict::skipped;
    if (is_folder && options_.depth != 0 &&
        static_cast<std::size_t>(std::ranges::count(path, '/')) + 1 >= options_.depth) {
      return Verdict::skipped;
    }
    if (include_.empty() || include_.verdict(path, is_folder).value_or(is_folder_included))
      return Verdict::selected;
    return is_folder ? Verdict::unselected : Verdict::skipped;
  }

  // For a name that a workspace's selection never takes. Notes what it shows.
  bool takes_all_the_same(std::string_view path, FileType type) {
    const std::string_view name = name_of(path);
    if (equal_ignoring_case(name, ".git")) {
      if (type == FileType::link) return true;
      note(type == FileType::directory ? found_.git_folders : found_.git_files, path);
    } else if (name == selection::kConfigName) {
      note(found_.roots, parent_of(path));
      return true;  // it may name its workspace by an absolute path
    } else if (name == selection::kStateName || name == selection::kAliasTableName) {
      note(found_.state_holders, parent_of(path));
    }
    return equal_ignoring_case(name, "node_modules");
  }

  os::FileSystem& fs_;
  const match::Path& top_;
  const ProjectWalk& options_;
  const selection::GlobSet include_;
  const selection::GlobSet exclude_;
  std::vector<ForeignPart> foreign_;
  std::mutex mutex_;
  std::vector<std::string> bare_repositories_;
  ProjectFiles found_;
};

}  // namespace

ProjectFiles find_project_files(os::FileSystem& fs, const match::Path& top,
                                const ProjectWalk& options) {
  return ProjectFinder(fs, top, options).find();
}

}  // namespace paths_align::profile
