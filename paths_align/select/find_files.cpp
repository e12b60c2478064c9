#include "select/find_files.h"

#include <algorithm>
#include <mutex>
#include <unordered_set>

#include "select/toolchain/survey.h"
#include "select/walk.h"
#include "support/files.h"
#include "support/problem_kind.h"
#include "support/text.h"

namespace paths_align::selection {
namespace {

using os::FileType;

// One walk: of the workspace, or of the root for the `also` globs.
class Finder {
 public:
  Finder(os::FileSystem& fs, const Location& location, const Selection& selection,
         const FindOptions& options, bool outside)
      : fs_(fs), location_(location), selection_(selection), options_(options), outside_(outside) {}

  void add_to(Found& found) {
    WalkOptions walk_options{
        .workers = options_.workers,
        .judge = [this](std::string_view path, FileType type, const Tree::Folder& folder) {
          return judge(path, type, folder);
        }};
    if (options_.known != nullptr && !outside_)
      walk_options.is_unchanged = [this](const std::string& path) { return is_unchanged(path); };
    Tree tree = walk(fs_, location_.absolute(key_of("")), walk_options);
    if (reads_every_folder()) selection_.survey->note_walk(location_.absolute(""), telling_);

    const std::vector<std::optional<std::size_t>> markers = add_markers(tree, found.markers);
    for (std::size_t i = 0; i < tree.folders.size(); ++i) {
      std::optional<Report::Problem>& error = tree.folders[i].error;
      if (!error) continue;
      error->path = key_of(error->path);
      found.unreadable.push_back({std::move(*error), markers[i]});
    }
    found.files.reserve(found.files.size() + tree.entries.size());
    for (Tree::Entry& entry : tree.entries) {
      const std::optional<std::size_t> marker = markers[entry.folder];
      if (!marker || !found.markers[*marker].unchanged) add_entry(entry, marker, found);
    }
  }

 private:
  std::string key_of(std::string path) const { return outside_ ? "/" + path : std::move(path); }

  bool reads_every_folder() const { return !outside_ && options_.known == nullptr; }

  bool is_marker(std::string_view path, FileType type) const {
    return !outside_ && type == FileType::file &&
           equal_ignoring_case(name_of(path), options_.marker_name);
  }

  Verdict judge(std::string_view path, FileType type, const Tree::Folder& folder) {
    const bool is_folder = type == FileType::directory;
    if (is_never_scanned(name_of(path))) return Verdict::skipped;
    if (reads_every_folder() && selection_.survey->is_telling(name_of(path))) {
      const std::scoped_lock lock(mutex_);
      telling_.emplace_back(path);
    }
    if (outside_ ? is_folder && !is_worth_entering(path)
                 : selection_.exclude.verdict(path, is_folder).value_or(false)) {
      return Verdict::skipped;
    }
    const GlobSet& include = outside_ ? selection_.also : selection_.include;
    if (include.verdict(path, is_folder).value_or(folder.is_selected)) return Verdict::selected;
    const bool matters =
        type != FileType::file || options_.list_unselected || is_marker(path, type);
    return matters ? Verdict::unselected : Verdict::skipped;
  }

  bool is_worth_entering(std::string_view path) const {
    return selection_.takes(key_of(std::string(path)), true) &&
           !location_.top().joined(path).same_as(location_.workspace);
  }

  // A folder with an inner marker must be read to reach that one, even if its own is unchanged.
  bool is_unchanged(const std::string& folder) {
    const auto known = options_.known->find(folder);
    if (known == options_.known->end()) return false;
    const Marker& before = known->second;
    const os::Status now = fs_.status(location_.absolute(before.key));
    if (!before.is_still(now)) return false;
    const std::scoped_lock lock(mutex_);
    unchanged_.emplace(known->first, &before);
    return !before.has_inner;
  }

  // Returns the nearest marker of each folder.
  std::vector<std::optional<std::size_t>> add_markers(const Tree& tree,
                                                      std::vector<Marker>& markers) const {
    std::vector<const std::string*> listed(tree.folders.size());
    for (const Tree::Entry& entry : tree.entries) {
      if (is_marker(entry.path, entry.type)) listed[entry.folder] = &entry.path;
    }
    std::vector<std::optional<std::size_t>> nearest(tree.folders.size());
    for (std::size_t i = 0; i < tree.folders.size(); ++i) {
      const std::optional<std::size_t> outer = nearest[tree.folders[i].parent];
      nearest[i] = markers.size();
      if (const auto known = unchanged_.find(tree.folders[i].path); known != unchanged_.end()) {
        markers.emplace_back(*known->second).unchanged = true;
      } else if (listed[i] != nullptr) {
        markers.push_back({*listed[i]});
      } else {
        nearest[i] = outer;
        continue;
      }
      if (outer) markers[*outer].has_inner = true;
    }
    return nearest;
  }

  void add_entry(Tree::Entry& entry, std::optional<std::size_t> marker, Found& found) const {
    std::string key = key_of(std::move(entry.path));
    if (entry.type == FileType::link) {
      if (auto problem = what_link_hides(key, entry.is_selected))
        found.hidden.push_back({std::move(*problem), marker});
      if (selection_.links && !outside_) found.files.push_back({std::move(key), true, marker});
    } else if (entry.type != FileType::file) {
      if (!entry.is_selected) return;
      found.hidden.push_back({{std::move(key), kind_name(ProblemKind::io),
                               "it is a pipe, socket or device, so it was not read. Remove it, or "
                               "pass it over with --exclude"},
                              marker});
    } else if (entry.is_selected) {
      found.files.push_back({std::move(key), false, marker});
    } else if (options_.list_unselected && !outside_) {
      found.unselected.push_back(std::move(key));
    }
  }

  std::optional<Report::Problem> what_link_hides(const std::string& key, bool is_selected) const {
    const std::optional<std::string> real = fs_.real_path(location_.absolute(key));
    const FileType type = real ? fs_.status(*real).type : FileType::missing;
    const bool is_folder = type == FileType::directory;
    if (is_folder ? !selection_.takes(key, true) : !is_selected) return std::nullopt;
    if (!is_folder && type != FileType::file) {
      return Report::Problem{key, kind_name(ProblemKind::link),
                             "this link leads to no file. Mend or remove it"};
    }
    if (is_reached_by_its_own_name(*real, is_folder)) return std::nullopt;
    // A link that the user has asked to keep pointing right is expected to lead elsewhere.
    if (is_folder && selection_.links && !outside_ &&
        (options_.known != nullptr || !holds_selected_file(key, *real))) {
      return std::nullopt;
    }
    return Report::Problem{key, kind_name(ProblemKind::link),
                           "this link to " + *real +
                               " was not followed. Give that place its own --workspace, or pass "
                               "the link over with --exclude"};
  }

  // The link may lead to a whole disk, so only the first entries below it are looked at.
  bool holds_selected_file(const std::string& link, const std::string& folder) const {
    std::size_t entries_left = 10'000;
    bool holds = false;
    const auto look = [&](std::string_view path, FileType type, const Tree::Folder& /*folder*/) {
      if (holds || entries_left == 0) return Verdict::skipped;
      --entries_left;
      if (!selection_.takes(join(link, path), type == FileType::directory)) return Verdict::skipped;
      holds = type == FileType::file;
      return Verdict::unselected;
    };
    walk(fs_, folder, {.workers = {1, options_.workers.check_cancelled}, .judge = look});
    return holds;
  }

  bool is_reached_by_its_own_name(const std::string& real, bool is_folder) const {
    const auto top = match::Path::parse(fs_.real_path(location_.absolute(key_of(""))).value_or(""));
    const auto target = match::Path::parse(real);
    if (!top || !target || !top->contains(*target)) return false;
    return selection_.takes(key_of(relative_to(*top, *target)), is_folder);
  }

  os::FileSystem& fs_;
  const Location& location_;
  const Selection& selection_;
  const FindOptions& options_;
  const bool outside_;
  std::mutex mutex_;
  std::vector<std::string> telling_;
  std::unordered_map<std::string_view, const Marker*> unchanged_;  // by folder
};

std::vector<std::string> idle_also_globs(const Selection& selection, const Found& found) {
  std::vector<std::string> idle;
  for (const std::string& pattern : selection.also_patterns) {
    if (pattern.starts_with('!')) continue;
    const GlobSet glob({pattern});
    const auto takes = [&](std::string_view key) {
      return is_also_key(key) && glob.covers(key.substr(1), false);
    };
    const auto may_hide = [&](const Obstacle& obstacle) {
      const std::string_view key = obstacle.problem.path;
      return takes(key) || (is_also_key(key) && glob.may_match_below(key.substr(1)));
    };
    if (std::ranges::none_of(found.files, takes, &FoundFile::key) &&
        std::ranges::none_of(found.hidden, may_hide) &&
        std::ranges::none_of(found.unreadable, may_hide)) {
      idle.push_back(pattern);
    }
  }
  return idle;
}

}  // namespace

Found find_files(os::FileSystem& fs, const Location& location, const Selection& selection,
                 const FindOptions& options) {
  Found found;
  Finder(fs, location, selection, options, false).add_to(found);
  if (!options.with_also || selection.also.empty() || !location.root) return found;

  Finder(fs, location, selection, options, true).add_to(found);
  found.idle_also = idle_also_globs(selection, found);
  if (location.workspace.contains(*location.root)) {
    // Both walks can then meet one file; it stays a workspace file.
    std::unordered_set<std::string> seen;
    std::erase_if(found.files, [&](const FoundFile& file) {
      return !seen.insert(location.display(file.key)).second;
    });
  }
  return found;
}

}  // namespace paths_align::selection
