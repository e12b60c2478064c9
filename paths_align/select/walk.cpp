#include "select/walk.h"

#include <algorithm>
#include <unordered_set>

#include "support/failure.h"
#include "support/files.h"
#include "support/lists.h"

namespace paths_align::selection {
namespace {

using os::FileType;

struct Listing {
  std::vector<Tree::Folder> folders;
  std::vector<Tree::Entry> entries;
};

// The name of the database that a file of this name would belong to, or nothing.
std::string_view database_name(std::string_view name) {
  const bool fits = name.ends_with("-wal") || name.ends_with("-shm") || name.ends_with("-journal");
  return fits ? name.substr(0, name.rfind('-')) : std::string_view();
}

bool may_be_database(os::FileSystem& fs, const std::string& path) {
  constexpr std::string_view kHeader = "SQLite format 3";
  try {
    if (fs.status(path).is_placeholder) return true;
    require_closed_here(path);
    std::string head(kHeader.size(), '\0');
    // A new database is empty until its first commit.
    return fs.open(path)->read(0, head.data(), head.size()) == 0 || head == kHeader;
  } catch (const os::Error&) {
    return true;
  }
}

// SQLite reads and writes its -wal, -shm and -journal files itself, with their database.
void drop_database_companions(os::FileSystem& fs, const std::string& folder,
                              std::vector<os::DirectoryEntry>& entries) {
  const auto may_be_companion = [](const os::DirectoryEntry& entry) {
    return entry.type == FileType::file && !database_name(entry.name).empty();
  };
  if (std::ranges::none_of(entries, may_be_companion)) return;
  std::unordered_set<std::string> files;
  for (const os::DirectoryEntry& entry : entries) {
    if (entry.type == FileType::file) files.insert(entry.name);
  }
  std::erase_if(entries, [&](const os::DirectoryEntry& entry) {
    if (!may_be_companion(entry)) return false;
    const std::string database(database_name(entry.name));
    return files.contains(database) && may_be_database(fs, join(folder, database));
  });
}

Listing list_folder(os::FileSystem& fs, const std::string& top, const Tree::Folder& folder,
                    std::size_t index, const WalkOptions& options) {
  Listing listing;
  if (options.is_unchanged && options.is_unchanged(folder.path)) return listing;
  const std::string absolute = join(top, folder.path);
  std::vector<os::DirectoryEntry> entries = fs.list(absolute);
  drop_database_companions(fs, absolute, entries);
  listing.entries.reserve(entries.size());
  for (const auto& [name, type, is_placeholder] : entries) {
    std::string path = join(folder.path, name);
    const Verdict verdict = options.judge ? options.judge(path, type, folder) : Verdict::selected;
    if (verdict == Verdict::skipped) continue;
    if (type == FileType::directory) {
      listing.folders.push_back({std::move(path), index, verdict == Verdict::selected});
    } else {
      listing.entries.push_back(
          {std::move(path), type, verdict == Verdict::selected, is_placeholder, index});
    }
  }
  return listing;
}

// In one step, since the other threads wait meanwhile.
template <typename List>
void make_room(List& all, const std::vector<Listing>& level, List Listing::*part) {
  std::size_t size = all.size();
  for (const Listing& listing : level) size += (listing.*part).size();
  if (size > all.capacity()) all.reserve(std::max(size, 2 * all.size()));
}

}  // namespace

// Level by level, so that the threads need no queue and the result has one order.
Tree walk(os::FileSystem& fs, const std::string& top, const WalkOptions& options) {
  Tree tree{.folders = {{.is_selected = !options.judge}}};
  const std::size_t batch = options.is_unchanged ? 64 : 16;  // that question costs little
  for (std::size_t first = 0; first < tree.folders.size();) {
    std::vector<Listing> level(tree.folders.size() - first);
    options.workers.for_each(level.size(), batch, [&](std::size_t index, unsigned) {
      Tree::Folder& folder = tree.folders[first + index];
      try {
        level[index] = list_folder(fs, top, folder, first + index, options);
      } catch (const os::Error& error) {
        if (error.cause() != os::Cause::missing) folder.error = problem_from(error, folder.path);
      }
    });
    first = tree.folders.size();
    make_room(tree.folders, level, &Listing::folders);
    make_room(tree.entries, level, &Listing::entries);
    for (Listing& listing : level) {
      add_all(tree.folders, listing.folders);
      add_all(tree.entries, listing.entries);
    }
  }
  return tree;
}

}  // namespace paths_align::selection
