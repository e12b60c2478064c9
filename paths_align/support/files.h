#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include "os/file_system.h"
#include "support/hash.h"

// Whole-file operations on top of os::FileSystem.
namespace paths_align {

// On Windows `\` separates names too. A path without a separator has the empty parent.
std::string_view parent_of(std::string_view path);
std::string_view name_of(std::string_view path);
std::string join(std::string_view folder, std::string_view name);
// For two absolute paths, or two that are relative to one folder.
bool is_at_or_below(std::string_view path, std::string_view folder);
// One spelling for each path, so that paths can be compared as text.
std::string with_slashes(std::string path);

// The path itself if it is a folder, else the nearest folder above it.
std::string nearest_folder(os::FileSystem& fs, std::string path);

// Call before opening what may be a database. Throws Cause::busy if the application that embeds
// this library has it open: our SQLite would not see its locks, and could delete its log.
void require_closed_here(const std::string& path);

std::string read_all(os::File& file);
// Nothing if the file does not exist.
std::optional<std::string> read_file(os::FileSystem& fs, const std::string& path);
// One of the tool's own files, in place of any that is there. Neither atomic nor flushed.
void write_file(os::FileSystem& fs, const std::string& path, std::string_view content);

// Writes `staged`, flushes it, and renames it to `path`. The caller flushes their folders.
void write_by_rename(os::FileSystem& fs, const std::string& staged, const std::string& path,
                     std::string_view content);

// Follows no link. Uses threads unless `jobs` is 1.
void remove_tree(os::FileSystem& fs, const std::string& path, unsigned jobs);

Hash content_hash(os::File& file);
Hash link_hash(std::string_view target);
// Stands in for the content hash of a file that is not read whole.
Hash status_hash(const os::Status& status);
// Of a file or a link; nothing if there is neither.
std::optional<Hash> content_hash(os::FileSystem& fs, const std::string& path);

// Passes the first `size` bytes of the file to `take`, in pieces.
template <typename Take>
void for_each_piece(os::File& file, std::uint64_t size, Take take) {
  std::string buffer(static_cast<std::size_t>(std::min<std::uint64_t>(size, 1 << 18)), '\0');
  for (std::uint64_t offset = 0; offset < size;) {
    const auto wanted =
        static_cast<std::size_t>(std::min<std::uint64_t>(buffer.size(), size - offset));
    const std::size_t count = file.read(offset, buffer.data(), wanted);
    if (count == 0) return;
    take(std::string_view(buffer.data(), count));
    offset += count;
  }
}

}  // namespace paths_align
