#include "drift/drift.h"

#include <algorithm>

#include "match/unicode.h"
#include "os/process.h"
#include "select/location.h"

namespace paths_align::drift {
namespace {

bool is_on_this_machine(const match::Path& folder) {
  if (!selection::is_native(folder) || folder.is_share()) return false;
  const std::vector<std::string>& names = folder.names();
  if (!folder.is_windows()) {
    // A look below these makes the automounter contact the host that the next name spells.
    return names.empty() || (names[0] != "net" && names[0] != "afs" && names[0] != "Network");
  }
  return std::ranges::any_of(os::local_drives(), [&](const std::string& drive) {
    const std::optional<match::Path> root = match::Path::parse(drive);
    return root && root->contains(folder);
  });
}

}  // namespace

void SiblingFinder::fill(match::Stage& rules) {
  for (match::Rule& rule : rules) {
    rule.siblings.clear();
    if (rule.from.names().empty()) continue;
    const match::Path parent = rule.from.without_last(1);
    const Listing& listing = listing_of(parent);
    if (listing.empty()) continue;
    const std::u32string own = match::comparison_key(rule.from.names().back(), parent.is_windows());
    for (auto entry = listing.upper_bound(own);
         entry != listing.end() && entry->first.starts_with(own); ++entry) {
      // Text that spells NEW has been moved already, which is no near miss.
      if (!parent.joined(entry->second).same_as(rule.to)) rule.siblings.push_back(entry->second);
    }
  }
}

const SiblingFinder::Listing& SiblingFinder::listing_of(const match::Path& folder) {
  const auto [place, is_new] = listings_.try_emplace(folder.text());
  Listing& listing = place->second;
  if (!is_new || !is_on_this_machine(folder)) return listing;
  // Without a listing, the text alone decides.
  for (const os::DirectoryEntry& entry :
       os::answer_or(std::vector<os::DirectoryEntry>(), [&] { return fs_.list(folder.text()); }))
    listing.emplace(match::comparison_key(entry.name, folder.is_windows()), entry.name);
  return listing;
}

}  // namespace paths_align::drift
