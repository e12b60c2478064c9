#include "profile/project/neighbours.h"

#include <algorithm>
#include <array>
#include <map>

#include "profile/home/home_files.h"
#include "profile/project/manifests.h"
#include "select/location.h"
#include "support/files.h"
#include "support/lists.h"

namespace paths_align::profile {
namespace {

using match::Path;

// How many folders are read at each depth: neighbours, then folders in one neighbour, then folders
// below one of those. The last depth reaches .venv/lib/python3/site-packages.
constexpr std::array<std::size_t, 5> kMostFolders{1000, 100, 50, 30, 30};
// Of all neighbours together.
constexpr std::size_t kMostDeepFolders = 10'000;
constexpr std::size_t kMostFiles = 20'000;

class Bounds {
 public:
  Bounds(os::FileSystem& fs, const Relocation& beside)
      : fs_(fs),
        top_(beside.folder()),
        toolchains_(selection::load_toolchains(fs)),
        manifests_(fs, beside, toolchains_),
        guarded_(home_conventions(fs.system().name).guarded),
        device_(fs.target_status(top_.text()).device),
        is_home_(selection::same_folder(
            fs, top_, selection::home_folder().value_or(beside.moves().front().to))) {}

  bool takes(std::string_view path, os::FileType type) {
    const std::string_view name = name_of(path);
    const auto depth = static_cast<std::size_t>(std::ranges::count(path, '/'));
    if (depth == 0 && !is_neighbour(name, type)) return false;
    if (name == ".git" || name == selection::kConfigName) return true;
    if (type != os::FileType::directory)
      return (type == os::FileType::link || manifests_.lists(path)) && ++files_ <= kMostFiles;
    const bool is_package = name_of(parent_of(path)) == "node_modules" && !name.starts_with('@');
    if (is_package || depth >= kMostFolders.size()) return false;
    std::string_view group = path;
    for (std::size_t kept = depth + 1; kept > std::min<std::size_t>(depth, 2); --kept)
      group = parent_of(group);
    return ++folders_[{std::string(group), depth}] <= kMostFolders.at(depth) &&
           (depth < 2 || ++deep_folders_ <= kMostDeepFolders);
  }

 private:
  bool is_neighbour(std::string_view name, os::FileType type) const {
    if (is_home_ && (name.starts_with('.') || name == "Library" || name == "AppData" ||
                     guarded_.covers(name, true)))
      return false;
    const Path path = top_.joined(name);
    // Beside /app lies the system itself.
    if (top_.names().empty() && !selection::may_exist(fs_, path.joined(".git"))) return false;
    return os::answer_or(false, [&] {
      return type != os::FileType::directory || fs_.status(path.text()).device == device_;
    });
  }

  os::FileSystem& fs_;
  const Path& top_;
  const std::vector<selection::Toolchain> toolchains_;
  const Manifests manifests_;
  const selection::GlobSet guarded_;
  const std::uint64_t device_;
  const bool is_home_;
  std::map<std::pair<std::string, std::size_t>, std::size_t> folders_;
  std::size_t deep_folders_ = 0;
  std::size_t files_ = 0;
};

}  // namespace

std::vector<Path> neighbourhoods(os::FileSystem& fs, const Relocation& relocation) {
  const Move move = real_move(fs, relocation.moves().front());
  std::vector<Path> found;
  for (const Path& place : {move.from, move.to}) {
    if (place.names().empty()) continue;
    const Path above = place.without_last(1);
    if (move.to.contains(above) || !selection::folder_exists(fs, above)) continue;
    if (found.empty() || !found.front().same_as(above)) found.push_back(above);
  }
  return found;
}

ProjectFiles find_files_beside(os::FileSystem& fs, const Relocation& beside, ProjectWalk walk) {
  std::vector<std::string> places;
  for (const Move& move : beside.moves()) {
    for (const Path& place : {move.from, move.to}) {
      if (beside.folder().contains(place))
        places.push_back(selection::relative_to(beside.folder(), place));
    }
  }
  walk.takes = [&places, takes = std::move(walk.takes)](std::string_view path, os::FileType type) {
    return !has_item(places, path) && (!takes || takes(path, type));
  };
  return find_project_files(fs, beside.folder(), walk);
}

ProjectFiles find_ties_of_neighbours(os::FileSystem& fs, const Relocation& beside,
                                     ProjectWalk walk) {
  Bounds bounds(fs, beside);
  walk.workers.jobs = 1;  // so that each run stops at the same folders
  walk.takes = [&](std::string_view path, os::FileType type) { return bounds.takes(path, type); };
  return find_files_beside(fs, beside, std::move(walk));
}

}  // namespace paths_align::profile
