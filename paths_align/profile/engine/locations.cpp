#include "profile/engine/locations.h"

#include <algorithm>

#include "os/process.h"
#include "profile/engine/reading.h"
#include "select/glob.h"
#include "support/files.h"
#include "support/lists.h"
#include "support/text.h"

namespace paths_align::profile {
namespace {

using os::FileType;

bool has_wildcard(std::string_view name) { return name.find_first_of("*?[") != name.npos; }

void collect(os::FileSystem& fs, const std::string& folder, std::string_view glob, OnTheWay links,
             std::vector<Found>& found) {
  std::string_view rest = glob;
  const std::string name(take_until(rest, '/'));
  const auto take = [&](std::string path, FileType type) {
    if (type == FileType::link && !rest.empty() && links == OnTheWay::follow) {
      if (fs.target_status(path).type == FileType::directory)
        collect(fs, real_place(fs, path), rest, links, found);
    } else if (type == FileType::link || (rest.empty() && type != FileType::missing)) {
      found.push_back({std::move(path), type});
    } else if (type == FileType::directory) {
      collect(fs, path, rest, links, found);
    }
  };
  if (!has_wildcard(name)) return take(join(folder, name), fs.status(join(folder, name)).type);
  if (name == "**") collect(fs, folder, rest.empty() ? "*" : rest, links, found);
  const selection::GlobSet pattern({"/" + name});
  for (const os::DirectoryEntry& entry : fs.list(folder)) {
    const bool is_folder = entry.type == FileType::directory;
    if (name == "**") {
      if (is_folder && entry.name != ".git")
        collect(fs, join(folder, entry.name), glob, links, found);
    } else if (pattern.verdict(entry.name, is_folder).value_or(false)) {
      take(join(folder, entry.name), entry.type);
    }
  }
}

}  // namespace

std::vector<Found> find_below(os::FileSystem& fs, const std::string& folder, std::string_view glob,
                              OnTheWay links) {
  std::vector<Found> found;
  collect(fs, folder, glob, links, found);
  sort_without_repeats(found, &Found::path);
  return found;
}

bool fits_glob(std::string_view name, const std::string& glob) {
  // A key of a table may hold slashes, which here are characters like any other.
  std::string flat(name);
  std::string pattern = glob;
  std::ranges::replace(flat, '/', '\1');
  std::ranges::replace(pattern, '/', '\1');
  return selection::GlobSet({"/" + pattern}).verdict(flat, false).value_or(false);
}

std::string real_place(os::FileSystem& fs, const std::string& path) {
  return with_slashes(fs.real_path(path).value_or(""));
}

Locations::Locations(os::FileSystem& fs, const Edition& edition) : fs_(fs) {
  for (const auto& [name, candidates] : edition.places) {
    std::string path;
    for (auto each = candidates.begin(); path.empty() && each != candidates.end(); ++each)
      path = expand(*each);
    if (path.empty()) continue;
    chosen_[name] = path;
    const std::string real = real_place(fs, path);
    if (!real.empty() && fs.is_folder(real)) {
      places_[name] = real;
    } else if (const std::string folder = real_place(fs, std::string(parent_of(path)) + "/");
               !folder.empty() && fs.target_status(path).type == FileType::file) {
      places_[name] = join(folder, name_of(path));
    }
  }
}

// Empty if the candidate needs something that is not set.
std::string Locations::expand(const Candidate& candidate) const {
  std::string_view rest = candidate.path;
  std::string start(take_until(rest, '/'));
  if (start == "~") {
    start = os::home_directory().value_or("");
  } else if (start.starts_with('$')) {
    start = os::environment(start.c_str() + 1).value_or("");
  } else if (start.starts_with('{')) {
    const auto place = chosen_.find(start.substr(1, start.size() - 2));
    start = place != chosen_.end() ? place->second : "";
  } else {
    start = candidate.path;
    rest = {};
  }
  if (start.empty()) return {};
  std::string path = with_slashes(os::absolute_path(join(start, rest)));
  if (candidate.setting.empty()) return path;

  const std::string file = real_place(fs_, path);
  std::string value = file.empty() ? "" : read_setting(fs_, file, candidate.setting);
  if (value.empty()) return {};
  if (value.starts_with("~/")) return expand({value, {}});
  if (!match::Path::parse(value)) value = join(parent_of(path), value);
  return with_slashes(os::absolute_path(value));
}

std::vector<Found> Locations::find(const Pattern& pattern, OnTheWay links) const {
  const auto place = places_.find(pattern.place);
  if (place == places_.end()) return {};
  std::string folder = place->second;
  if (pattern.glob.empty()) return {{folder, fs_.status(folder).type}};
  std::string_view glob = pattern.glob;
  for (std::size_t end = glob.find('/'); end != glob.npos && !has_wildcard(glob.substr(0, end));
       end = glob.find('/')) {
    folder = real_place(fs_, join(folder, take_until(glob, '/')));
    if (folder.empty()) return {};
  }
  if (!fs_.is_folder(folder)) return {};
  return find_below(fs_, folder, glob, links);
}

std::vector<Found> Locations::find(const Patterns& patterns, OnTheWay links) const {
  std::vector<Found> found;
  for (const Pattern& pattern : patterns) add_all(found, find(pattern, links));
  sort_without_repeats(found, &Found::path);
  return found;
}

std::vector<std::string> Locations::files(const Patterns& patterns) const {
  std::vector<std::string> paths;
  for (Found& each : find(patterns, OnTheWay::follow)) {
    if (each.type == FileType::file) {
      paths.push_back(std::move(each.path));
    } else if (each.type == FileType::link && fs_.target_status(each.path).type == FileType::file) {
      paths.push_back(real_place(fs_, each.path));
    }
  }
  return paths;
}

}  // namespace paths_align::profile
