#include "profile/git/ties.h"

#include <algorithm>
#include <map>
#include <optional>
#include <unordered_set>

#include "match/ascii.h"
#include "profile/git/files.h"
#include "select/location.h"
#include "support/files.h"

namespace paths_align::profile::git {
namespace {

using IndexNames = std::unordered_set<std::string>;

std::size_t big_endian_at(std::string_view bytes, std::size_t at, std::size_t size) {
  std::size_t number = 0;
  for (const std::size_t end = at + size; at < end; ++at)
    number = number << 8 | static_cast<unsigned char>(match::byte_at(bytes, at));
  return number;
}

// See gitformat-index(5). Nothing if the entries do not fit object ids of this size.
std::optional<IndexNames> names_in_index(std::string_view index, std::size_t id_size) {
  constexpr std::size_t kStatusSize = 40;
  constexpr std::size_t kLongName = 0xFFF;
  constexpr std::size_t kHasMoreFlags = 0x4000;
  const bool shares_prefixes = big_endian_at(index, 4, 4) == 4;
  IndexNames names;
  std::string name;
  std::size_t at = 12;
  for (std::size_t count = big_endian_at(index, 8, 4); count > 0; --count) {
    const std::size_t entry = at;
    const std::size_t flags = big_endian_at(index, at + kStatusSize + id_size, 2);
    at += kStatusSize + id_size + ((flags & kHasMoreFlags) != 0 ? 4 : 2);
    std::size_t dropped = name.size();
    if (shares_prefixes) {
      std::size_t byte = big_endian_at(index, at++, 1);
      for (dropped = byte & 127; byte > 127; dropped = (dropped + 1) << 7 | (byte & 127))
        byte = big_endian_at(index, at++, 1);
    }
    const std::size_t end = index.find('\0', at);
    if (end == std::string_view::npos || dropped > name.size()) return std::nullopt;
    name.replace(name.size() - dropped, dropped, index.substr(at, end - at));
    if (std::min(name.size(), kLongName) != (flags & kLongName)) return std::nullopt;
    names.insert(name);
    at = shares_prefixes ? end + 1 : entry + (end - entry + 8) / 8 * 8;
  }
  return names;
}

// Nothing unless this is the top of a work tree.
std::optional<IndexNames> names_tracked_in(os::FileSystem& fs, const std::string& folder) {
  IndexNames names;
  try {
    const std::optional<match::Path> top = match::Path::parse(folder);
    if (!top || !selection::may_exist(fs, top->joined(".git"))) return std::nullopt;
    match::Path git_folder = top->joined(".git");
    const std::string pointer = read_small_file(fs, git_folder).value_or("");
    for (const Value& value : line_values(pointer, kGitFilePrefix))
      git_folder = resolve(*top, value.text);
    for (const os::DirectoryEntry& entry : fs.list(git_folder.text())) {
      if (entry.name != "index" && !entry.name.starts_with("sharedindex.")) continue;
      if (entry.is_placeholder) continue;
      const std::string index = read_file(fs, git_folder.joined(entry.name).text()).value_or("");
      std::optional<IndexNames> more = names_in_index(index, 20);
      if (!more) more = names_in_index(index, 32);
      if (more) names.merge(*more);
    }
  } catch (const os::Error&) {
    return names;  // git could not commit from there either
  }
  return names;
}

}  // namespace

std::vector<std::string> tracked_by_git(os::FileSystem& fs, const std::vector<std::string>& files) {
  std::map<std::string_view, std::optional<IndexNames>> folders;
  std::vector<std::string> tracked;
  for (const std::string& file : files) {
    for (std::string_view folder = parent_of(file); !folder.empty(); folder = parent_of(folder)) {
      const auto [entry, is_new] = folders.try_emplace(folder);
      std::optional<IndexNames>& names = entry->second;
      if (is_new) names = names_tracked_in(fs, std::string(folder));
      if (!names) continue;
      if (names->contains(with_slashes(file.substr(folder.size() + 1)))) tracked.push_back(file);
      break;
    }
  }
  return tracked;
}

}  // namespace paths_align::profile::git
