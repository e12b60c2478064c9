#include "doctor/listings.h"

#include <algorithm>

#include "doctor/path_tree.h"

namespace paths_align::doctor_detail {

Listing::Listing(std::vector<os::DirectoryEntry> entries, bool windows) : windows_(windows) {
  for (os::DirectoryEntry& entry : entries) {
    if (entry.type == os::FileType::directory) folders_.push_back(entry.name);
    std::string key = name_key(entry.name, windows);
    entries_.emplace(std::move(key), std::move(entry));
  }
  std::sort(folders_.begin(), folders_.end());
}

const os::DirectoryEntry* Listing::find(std::string_view name) const {
  const auto found = entries_.find(name_key(name, windows_));
  return found == entries_.end() ? nullptr : &found->second;
}

bool Listing::holds_start_of(std::string_view name) const {
  constexpr std::string_view kEnds = " \t:;";
  for (std::size_t end = name.find_first_of(kEnds); end != std::string_view::npos;
       end = name.find_first_of(kEnds, end + 1)) {
    const os::DirectoryEntry* entry = find(name.substr(0, end));
    // A folder `photos` says nothing of `photos 2020`.
    if (entry != nullptr && (name[end] != ' ' || entry->type != os::FileType::directory)) {
      return true;
    }
  }
  return false;
}

const Listing& Listings::of(const std::string& folder) {
  constexpr std::uint64_t kCostOfListing = 50;
  spend(1);
  if (const auto known = known_.find(folder); known != known_.end()) return known->second;
  // A folder that cannot be read is no evidence.
  auto entries = os::answer_or(std::vector<os::DirectoryEntry>(), [&] { return fs_.list(folder); });
  spend(kCostOfListing + entries.size());
  return known_.try_emplace(folder, std::move(entries), windows_).first->second;
}

}  // namespace paths_align::doctor_detail
