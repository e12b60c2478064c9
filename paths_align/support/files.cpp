#include "support/files.h"

#include <cstring>
#include <utility>

#include "os/process.h"
#include "support/parallel.h"
#include "support/text.h"

namespace paths_align {
namespace {

std::size_t last_separator(std::string_view path) {
#if defined(__GLIBC__)  // each file is asked this many times, and rfind() goes byte by byte
  const void* const slash = path.empty() ? nullptr : ::memrchr(path.data(), '/', path.size());
  return slash == nullptr ? path.npos
                          : static_cast<std::size_t>(static_cast<const char*>(slash) - path.data());
#else
  return os::is_windows() ? path.find_last_of("/\\") : path.rfind('/');
#endif
}

}  // namespace

std::string_view parent_of(std::string_view path) {
  const std::size_t slash = last_separator(path);
  if (slash == std::string_view::npos) return {};
  return path.substr(0, slash == 0 && path.size() > 1 ? 1 : slash);
}

std::string_view name_of(std::string_view path) { return path.substr(last_separator(path) + 1); }

std::string join(std::string_view folder, std::string_view name) {
  const bool needs_slash = !folder.empty() && !name.empty() && !folder.ends_with('/');
  std::string path(folder.size() + (needs_slash ? 1 : 0) + name.size(), '/');
  std::ranges::copy(folder, path.begin());
  std::ranges::copy_backward(name, path.end());
  return path;
}

bool is_at_or_below(std::string_view path, std::string_view folder) {
  return folder.empty() ||
         (path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/'));
}

std::string with_slashes(std::string path) {
  if (os::is_windows()) std::ranges::replace(path, '\\', '/');
  return path;
}

std::string nearest_folder(os::FileSystem& fs, std::string path) {
  while (fs.target_status(path).type != os::FileType::directory) {
    std::string above = os::absolute_path(path + "/..");
    if (above == path) break;
    path = std::move(above);
  }
  return path;
}

void require_closed_here(const std::string& path) {
  if (ends_with_ignoring_case(path, ".json") || !os::would_drop_own_locks(path)) return;
  throw os::Error(os::Cause::busy, "open", path, "the calling program has it open");
}

std::string read_all(os::File& file) {
  std::string content(static_cast<std::size_t>(file.status().size), '\0');
  content.resize(file.read(0, content.data(), content.size()));
  return content;
}

std::optional<std::string> read_file(os::FileSystem& fs, const std::string& path) {
  // Asking first is far cheaper than the first exception that a process throws.
  if (!fs.exists(path)) return std::nullopt;
  return read_all(*fs.open(path));
}

void write_file(os::FileSystem& fs, const std::string& path, std::string_view content) {
  fs.remove(path);
  const auto file = fs.create(path, true);
  file->append(content);
  file->close();
}

void write_by_rename(os::FileSystem& fs, const std::string& staged, const std::string& path,
                     std::string_view content) {
  write_file(fs, staged, content);
  fs.flush({staged}, {});
  fs.rename(staged, path);
}

void remove_tree(os::FileSystem& fs, const std::string& path, unsigned jobs) {
  if (fs.is_folder(path)) {
    const std::vector<os::DirectoryEntry> entries = fs.list(path);
    // Freeing blocks waits for the disk, not the processor, and many such waits overlap well.
    constexpr unsigned kWaiters = 32;
    parallel_for(entries.size(), jobs > 1 ? kWaiters : 1, 1, [&](std::size_t index, unsigned) {
      const std::string child = join(path, entries[index].name);
      entries[index].type == os::FileType::directory ? remove_tree(fs, child, 1) : fs.remove(child);
    });
  }
  fs.remove(path);
}

Hash content_hash(os::File& file) {
  Hasher hasher;
  for_each_piece(file, file.status().size, [&](std::string_view piece) { hasher.add(piece); });
  return hasher.result();
}

// Inverted, so that a link never passes for a file that holds its target's name.
Hash link_hash(std::string_view target) { return ~hash_of(target); }

Hash status_hash(const os::Status& status) {
  return hash_of(std::to_string(status.size) + " " + std::to_string(status.modified));
}

std::optional<Hash> content_hash(os::FileSystem& fs, const std::string& path) {
  const os::FileType type = fs.status(path).type;
  if (type == os::FileType::link) return link_hash(fs.read_link(path));
  if (type == os::FileType::file) return content_hash(*fs.open(path));
  return std::nullopt;
}

}  // namespace paths_align
