#include "store/json/edit/object_keys.h"

#include <algorithm>
#include <functional>
#include <span>
#include <tuple>

#include "store/json_string.h"

namespace paths_align::store::json {

void ObjectKeys::reset(std::string_view document) {
  document_ = document;
  keys_.clear();
  renames_.clear();
}

void ObjectKeys::rename_last(std::string_view decoded_name) {
  renames_.push_back({keys_.size() - 1, hash_of(decoded_name)});
}

std::vector<std::size_t> ObjectKeys::close(std::size_t first) {
  std::size_t first_rename = renames_.size();
  while (first_rename > 0 && renames_[first_rename - 1].key >= first) --first_rename;
  std::vector<std::size_t> conflicts;
  if (first_rename < renames_.size()) conflicts = find_conflicts(first, first_rename);
  keys_.resize(first);
  renames_.resize(first_rename);
  return conflicts;
}

std::size_t ObjectKeys::name_of(const Key& key) {
  return hash_of(decode(document_.substr(key.offset, key.size), decoded_));
}

// Of the escaped name, in which a byte that is not UTF-8 and its stand-in are the same.
std::size_t ObjectKeys::hash_of(std::string_view name) {
  escaped_.clear();
  append_encoded(escaped_, name, {.non_ascii = EscapeStyle::escaped});
  return std::hash<std::string>()(escaped_);
}

std::vector<std::size_t> ObjectKeys::find_conflicts(std::size_t first_key,
                                                    std::size_t first_rename) {
  const std::span<Rename> renames = std::span(renames_).subspan(first_rename);
  std::vector<bool> is_renamed(keys_.size() - first_key);
  for (const Rename& rename : renames) is_renamed[rename.key - first_key] = true;
  std::sort(renames.begin(), renames.end(), [](const Rename& a, const Rename& b) {
    return std::tie(a.new_name, a.key) < std::tie(b.new_name, b.key);
  });

  std::vector<std::size_t> conflicts;
  std::vector<std::size_t> taken;  // names that stay, yet to be compared with the new ones
  std::vector<bool> refused(renames.size());
  const auto refuse = [&](std::size_t i) {
    if (refused[i]) return;
    refused[i] = true;
    conflicts.push_back(keys_[renames[i].key].offset);
    taken.push_back(name_of(keys_[renames[i].key]));
  };
  // Keys that were the same before may be the same after.
  for (std::size_t first = 0, i = 1; first < renames.size(); first = i++) {
    if (i == renames.size() || renames[i].new_name != renames[first].new_name) continue;
    const std::size_t old_name = name_of(keys_[renames[first].key]);
    for (; i < renames.size() && renames[i].new_name == renames[first].new_name; ++i) {
      if (name_of(keys_[renames[i].key]) != old_name) refuse(i);
    }
  }
  // A refused key keeps its old name, which another may have been about to take.
  std::vector<bool> compared(renames.size());
  for (std::size_t key = first_key; key < keys_.size() || !taken.empty();) {
    if (taken.empty()) {
      if (!is_renamed[key - first_key]) taken.push_back(name_of(keys_[key]));
      ++key;
      continue;
    }
    const std::size_t name = taken.back();
    taken.pop_back();
    const auto found = std::partition_point(renames.begin(), renames.end(),
                                            [name](const Rename& r) { return r.new_name < name; });
    auto i = static_cast<std::size_t>(found - renames.begin());
    for (; i < renames.size() && renames[i].new_name == name && !compared[i]; ++i) {
      compared[i] = true;
      refuse(i);
    }
  }
  return conflicts;
}

}  // namespace paths_align::store::json
