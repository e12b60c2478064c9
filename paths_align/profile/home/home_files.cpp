#include "profile/home/home_files.h"

#include <algorithm>
#include <set>
#include <unordered_set>
#include <utility>

#include "os/process.h"
#include "profile/engine/locations.h"
#include "profile/git/files.h"
#include "select/glob.h"
#include "select/location.h"
#include "select/selection.h"
#include "select/toolchain/toolchain.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/lists.h"

namespace paths_align::profile {
namespace {

using os::FileType;

// A relative one would let the current folder decide what is rewritten.
std::string real_if_absolute(os::FileSystem& fs, const std::optional<std::string>& path) {
  return path && match::Path::parse(*path) ? real_place(fs, *path) : "";
}

// Empty if it does not exist, or is the home folder itself, as ZDOTDIR often is.
std::string find_place(os::FileSystem& fs, const std::string& home, const std::string& place) {
  const std::string real = real_if_absolute(
      fs, place.starts_with('$') ? os::environment(place.c_str() + 1) : join(home, place));
  return real.empty() || is_at_or_below(home, real) ? "" : real;
}

std::vector<std::string> with_stores_of_toolchains(os::FileSystem& fs,
                                                   std::vector<std::string> globs) {
  for (const selection::Toolchain& toolchain : selection::load_toolchains(fs)) {
    const bool is_whole_folder =
        toolchain.sealed.covers("any", false) || toolchain.cache.covers("any", false);
    if (!is_whole_folder || !toolchain.holds.empty()) continue;
    for (const std::string& ending : toolchain.named)
      globs.push_back("**" + selection::glob_for(ending) + '/');
  }
  return globs;
}

class HomeFinder {
 public:
  HomeFinder(os::FileSystem& fs, const HomeWalk& options, std::string home)
      : fs_(fs),
        options_(options),
        home_(std::move(home)),
        conventions_(home_conventions(options.system)),
        guarded_(conventions_.guarded),
        passed_over_(with_stores_of_toolchains(fs, conventions_.passed_over)),
        records_(conventions_.records),
        linked_folders_(conventions_.linked_folders),
        exclude_(options.exclude),
        not_ours_{real_if_absolute(fs, selection::user_state_folder()),
                  find_place(fs, home_, "$XDG_CACHE_HOME")} {}

  // Level by level, so that the threads need no queue and the result has one order.
  HomeFiles find() {
    HomeFiles found{home_};
    std::unordered_set<std::string> seen;
    for (Items level = starting_points(); !level.empty();) {
      std::erase_if(level, [&](const Item& item) { return !seen.insert(item.path).second; });
      std::vector<Step> steps(level.size());
      options_.workers.for_each(level.size(), 16, [&](std::size_t index, unsigned /*worker*/) {
        steps[index] = step_from(level[index]);
      });
      for (Item& item : std::exchange(level, {})) {
        if (item.type != FileType::directory) found.files.push_back(std::move(item));
      }
      for (Step& step : steps) {
        add_all(level, step.next);
        if (step.error) found.unreadable.push_back(std::move(*step.error));
      }
      if (options_.workers.on_progress && !level.empty())
        options_.workers.on_progress(seen.size(), seen.size() + level.size());
    }
    return found;
  }

 private:
  using Item = HomeFiles::File;
  using Items = std::vector<Item>;
  using Entries = std::vector<os::DirectoryEntry>;

  struct Step {
    Items next;
    std::optional<Report::Problem> error;
  };

  Item item_at(const std::string& path) const {
    const os::Status status = fs_.status(path);
    return {path, status.type, "", status.is_placeholder};
  }

  Items starting_points() {
    std::vector<std::string> paths{home_};
    for (const std::string& place : conventions_.places) {
      if (!leads_to_guarded(join(home_, place))) paths.push_back(find_place(fs_, home_, place));
    }
    if (options_.applications != nullptr) {
      for (const auto& application : options_.applications->all) {
        for (std::string& path : application->named_paths()) named_.insert(std::move(path));
        for (const std::string& path : application->homes()) {
          applications_.emplace_back(path, application.get());
          if (!is_at_or_below(home_, path)) paths.push_back(path);
        }
      }
    }
    Items items;
    for (const std::string& path : paths) {
      if (path.empty() || is_in(guarded_, path) || is_in(exclude_, path)) continue;
      const Item item = item_at(path);
      if (is_ours(item)) items.push_back(item);
    }
    return items;
  }

  Step step_from(const Item& item) const {
    try {
      if (item.type == FileType::link) return {behind_link(item)};
      if (item.type != FileType::directory) return {};
      Items inside = content_of(item.path);
      std::erase_if(inside, [&](const Item& each) { return !is_wanted(each); });
      for (Item& each : inside) each.record = item.record.empty() ? record_of(each) : item.record;
      return {std::move(inside)};
    } catch (const os::Error& error) {
      if (error.cause() == os::Cause::missing || item.type == FileType::link) return {};
      return {.error = problem_from(error, item.path)};
    }
  }

  // What may matter in a folder, by the kind of folder that it is.
  Items content_of(const std::string& folder) const {
    const Entries entries = fs_.list(folder);
    Items all;
    for (const auto& [name, type, is_placeholder] : entries)
      all.push_back({join(folder, name), type, "", is_placeholder});
    const std::string_view name = name_of(folder);
    // Of installed packages, only those that are linked or editable lead elsewhere.
    const auto is_no_link = [](const Item& item) { return item.type != FileType::link; };
    if (folder == home_) {
      std::erase_if(all, [&](const Item& item) { return !matters_at_top(item); });
    } else if (name == "site-packages" || name == "dist-packages") {
      std::erase_if(all, is_no_link);
      add_parts(all, folder, conventions_.parts_of_site_packages);
    } else if (name == "node_modules") {
      add_parts(all, folder, {"@*/*", ".bin/*"});
      std::erase_if(all, is_no_link);
    } else if (name != ".local" && shows(entries, conventions_.signs_of_installation)) {
      std::erase_if(all, [&](const Item& item) { return item.type == FileType::directory; });
      add_parts(all, folder, conventions_.parts_of_installation);
    } else if (shows(entries, conventions_.signs_of_no_settings) || is_worktree(folder, entries)) {
      all.clear();
    }
    return all;
  }

  void add_parts(Items& items, const std::string& folder,
                 const HomeConventions::List& globs) const {
    for (const std::string& glob : globs) {
      for (Found& found : find_below(fs_, folder, glob)) {
        // On a disk that ignores case, `Lib` finds `lib`, and a file must have one name.
        const bool is_folder = found.type == FileType::directory;
        items.push_back(item_at(is_folder ? real_place(fs_, found.path) : found.path));
      }
    }
  }

  static bool shows(const Entries& entries, const std::vector<HomeConventions::List>& signs) {
    const auto is_there = [&](const std::string& name) {
      return std::ranges::find(entries, name, &os::DirectoryEntry::name) != entries.end();
    };
    return std::ranges::any_of(signs,
                               [&](const auto& all) { return std::ranges::all_of(all, is_there); });
  }

  // Agents keep checkouts of projects among their settings. A submodule of the dotfiles is none.
  bool is_worktree(const std::string& folder, const Entries& entries) const {
    if (!shows(entries, {{".git"}})) return false;
    const auto tie = git::read_small_file(fs_, selection::typed_path(join(folder, ".git")));
    return tie && tie->find("/worktrees/") != std::string::npos;
  }

  bool matters_at_top(const Item& item) const {
    return name_of(item.path).starts_with('.') || item.type == FileType::link ||
           (!is_in(guarded_, item.path) && is_environment(item));
  }

  bool is_environment(const Item& item) const {
    const auto holds = [&](std::string_view name) { return fs_.exists(join(item.path, name)); };
    return os::answer_or(false, [&] {
      return item.type == FileType::directory && (holds("pyvenv.cfg") || holds("conda-meta")) &&
             !holds(".git");
    });
  }

  // Dotfiles are often links into a repository, and a folder of them may be on another disk.
  Items behind_link(const Item& link) const {
    const bool is_at_top = parent_of(link.path) == home_;
    if (!link.record.empty() || (is_at_top && !name_of(link.path).starts_with('.')) ||
        leads_to_guarded(link.path)) {
      return {};
    }
    Item target = item_at(real_place(fs_, link.path));
    if (target.path.empty() || target.path == home_) return {};
    const bool is_folder = target.type == FileType::directory;
    if (!is_at_or_below(target.path, home_) && !(is_at_top && is_folder)) return {};
    if (is_folder && (!fits(linked_folders_, link) || is_at_or_below(home_, target.path) ||
                      is_at_or_below(options_.project, target.path))) {
      return {};
    }
    for (Item above = target; above.path.size() > 1 && !is_at_or_below(home_, above.path);
         above = {std::string(parent_of(above.path)), FileType::directory}) {
      if (!is_wanted(above)) return {};
    }
    target.record = record_of(target);
    return {target};
  }

  // Reads only the link, since to follow it would be to look at the guarded folder.
  bool leads_to_guarded(const std::string& path) const {
    if (guarded_.empty() || !fs_.is_link(path)) return false;
    const match::Path folder = selection::typed_path(parent_of(path));
    const std::string target = with_slashes(git::resolve(folder, fs_.read_link(path)).text());
    return !is_at_or_below(target, home_) || is_in(guarded_, target);
  }

  std::string_view from_home(std::string_view path) const {
    if (is_at_or_below(path, home_)) path.remove_prefix(home_.size());
    return path.substr(path.starts_with('/') ? 1 : 0);
  }

  bool is_in(const selection::GlobSet& globs, std::string_view path) const {
    return globs.covers(from_home(path), true);
  }

  bool fits(const selection::GlobSet& globs, const Item& item) const {
    return globs.verdict(from_home(item.path), item.type == FileType::directory).value_or(false);
  }

  std::string record_of(const Item& item) const {
    return item.type != FileType::link && fits(records_, item) ? item.path : "";
  }

  bool is_wanted(const Item& item) const {
    const std::string_view name = name_of(item.path);
    if (selection::is_never_scanned(name) && name != "node_modules") return false;
    // A link holds nothing but a path, whatever it is called.
    if (item.type != FileType::link && (fits(passed_over_, item) || fits(guarded_, item)))
      return false;
    return !fits(exclude_, item) && is_ours(item);
  }

  // Whether no other profile sees to it.
  bool is_ours(const Item& item) const {
    if (item.type == FileType::other || item.type == FileType::missing ||
        not_ours_.contains(item.path)) {
      return false;
    }
    // A profile mends only absolute links, and only the environment of the project that moved.
    if (named_.contains(item.path) && !is_relative_link(item) && !is_environment(item))
      return false;
    if (options_.project.empty() || !is_at_or_below(item.path, options_.project)) return true;
    // As after a home folder is renamed: `project` keeps out of an application's folder.
    return std::ranges::any_of(applications_, [&](const auto& entry) {
      return is_at_or_below(item.path, entry.first) && entry.second->covers(item.path);
    });
  }

  bool is_relative_link(const Item& item) const {
    return item.type == FileType::link && !match::Path::parse(fs_.read_link(item.path));
  }

  os::FileSystem& fs_;
  const HomeWalk& options_;
  const std::string home_;
  const HomeConventions conventions_;
  const selection::GlobSet guarded_;
  const selection::GlobSet passed_over_;
  const selection::GlobSet records_;
  const selection::GlobSet linked_folders_;
  const selection::GlobSet exclude_;
  const std::set<std::string> not_ours_;
  std::unordered_set<std::string> named_;  // by an application's profile
  std::vector<std::pair<std::string, const Application*>> applications_;  // by each of their homes
};

}  // namespace

std::vector<std::string> home_tops(os::FileSystem& fs, std::string_view system) {
  const std::string home = real_if_absolute(fs, os::home_directory());
  // Services and containers may have `/` for a home, which holds nobody's settings.
  if (home.empty() || name_of(home).empty()) return {};
  std::vector<std::string> tops{home};
  for (const std::string& place : home_conventions(system).places) {
    const std::string path = place.starts_with('$') ? find_place(fs, home, place) : "";
    const auto holds_it = [&](const std::string& top) { return is_at_or_below(path, top); };
    if (!path.empty() && std::ranges::none_of(tops, holds_it)) tops.push_back(path);
  }
  return tops;
}

HomeFiles find_home_files(os::FileSystem& fs, const HomeWalk& options) {
  const std::vector<std::string> tops = home_tops(fs, options.system);
  return tops.empty() ? HomeFiles() : HomeFinder(fs, options, tops.front()).find();
}

}  // namespace paths_align::profile
