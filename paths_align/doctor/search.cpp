#include "doctor/search.h"

#include <algorithm>

#include "match/ascii.h"
#include "select/location.h"
#include "support/files.h"
#include "support/text.h"

namespace paths_align::doctor_detail {
namespace {

using match::Path;

constexpr std::uint64_t kEffort = 1'000'000;  // for the whole run; a few tenths of a second
constexpr std::size_t kSampleSize = 200;

void add_leaves(const Node& node, std::vector<std::string_view>& names,
                std::vector<std::vector<std::string_view>>& leaves) {
  for (const auto& [key, child] : node.children) {
    names.push_back(child->name);
    if (child->children.empty()) leaves.push_back(names);
    add_leaves(*child, names, leaves);
    names.pop_back();
  }
}

// An even spread, so that no one subfolder decides.
void thin_out(std::vector<std::vector<std::string_view>>& entries) {
  if (entries.size() <= kSampleSize) return;
  for (std::size_t at = 1; at < kSampleSize; ++at) {
    entries[at] = entries[at * entries.size() / kSampleSize];
  }
  entries.resize(kSampleSize);
}

// Whether a path with this name in it could be stored, and be read back as a path.
bool can_be_stored(std::string_view name) {
  return is_utf8(name) && std::none_of(name.begin(), name.end(), match::is_line_break);
}

// How many of the path's names spell the place where its drive is mounted.
std::size_t names_of_drive(const Path& path) {
  const std::vector<std::string>& names = path.names();
  if (path.is_windows() || names.empty()) return 0;
  if (names[0] == "mnt" || names[0] == "Volumes") return 2;
  if (names[0] == "media") return 3;
  return names[0] == "run" ? 4 : 0;
}

std::string shown(const std::string& folder) {
  const std::optional<Path> path = Path::parse(folder);
  return path ? path->text() : folder;
}

}  // namespace

bool Search::is_exhausted() const { return listings_.spent() > kEffort; }

const std::vector<std::string>& Search::drives() {
  if (drives_) return *drives_;
  std::vector<std::string>& drives = drives_.emplace(host_.drives);
  if (host_.windows) return drives;
  const auto add_folders_in = [&](const std::string& base) {
    for (const std::string& name : listings_.of(base).folders()) drives.push_back(join(base, name));
  };
  for (const char* base : {"/mnt", "/Volumes", "/media"}) add_folders_in(base);
  for (const char* base : {"/media", "/run/media"}) {
    for (const std::string& user : listings_.of(base).folders()) add_folders_in(join(base, user));
  }
  return drives;
}

// Adds `folder` and then `names`, from the `first` on, if that leads through real folders.
void Search::add_if_folder(std::string folder, const std::vector<std::string>& names,
                           std::size_t first, std::vector<std::string>& places) {
  for (std::size_t at = first; at < names.size(); ++at) {
    const os::DirectoryEntry* entry = listings_.of(folder).find(names[at]);
    if (entry == nullptr || entry->type != os::FileType::directory) return;
    folder = join(folder, entry->name);
  }
  places.push_back(std::move(folder));
}

std::vector<std::string> Search::places_to_try(const Path& missing,
                                               const std::optional<Path>& anchor) {
  const std::vector<std::string>& names = missing.names();
  const std::size_t last = names.empty() ? 0 : names.size() - 1;
  std::vector<std::string> places;
  if (anchor) {
    for (const std::string& name : listings_.of(anchor->text()).folders()) {
      if (is_exhausted()) return places;
      // These hold no one's files, and a look inside the last two would mount hosts.
      if (anchor->text() == "/" && (name == "proc" || name == "net" || name == "afs")) continue;
      places.push_back(join(anchor->text(), name));
      add_if_folder(places.back(), names, last, places);
    }
    if (!anchor->names().empty()) {
      add_if_folder(anchor->without_last(1).text(), names, last, places);
    }
  }
  const std::size_t below_drive = names_of_drive(missing);
  for (const std::string& drive : drives()) {
    if (below_drive <= names.size()) add_if_folder(drive, names, below_drive, places);
    if (below_drive != last) add_if_folder(drive, names, last, places);
  }
  return places;
}

bool Search::holds(const std::string& place, const Listing& listing, const Entry& entry) {
  const Listing* current = &listing;
  std::string folder;
  listings_.spend(1);
  for (std::size_t at = 0;; ++at) {
    const os::DirectoryEntry* found = current->find(entry[at]);
    if (found == nullptr) return current->holds_start_of(entry[at]);
    if (at + 1 == entry.size()) return true;
    if (found->type == os::FileType::file) return false;
    folder = join(at == 0 ? place : folder, found->name);
    current = &listings_.of(folder);
  }
}

bool Search::is_telling(const std::string& place, const Entry& entry, const Path& missing) const {
  std::optional<Path> found = Path::parse(place);
  if (!found) return false;
  // Dialogues all look alike. One that was deleted has not become its neighbour.
  if (host_.workspace.contains(missing)) {
    Path stored = *found;
    for (const std::string_view name : entry) stored = stored.joined(name);
    if (stored_.contains(stored)) return false;
  }
  const bool keeps_name =
      !found->names().empty() && !missing.names().empty() &&
      match::same_name(found->names().back(), missing.names().back(), host_.windows);
  return keeps_name || !std::all_of(entry.begin(), entry.end(), is_commonplace);
}

// 0 unless the place holds at least half of the entries, and one of those tells something.
std::size_t Search::count_held(const std::string& place, const std::vector<Entry>& entries,
                               const Path& missing) {
  const Listing& listing = listings_.of(place);
  std::size_t absent = 0;
  bool telling = false;
  for (const Entry& entry : entries) {
    if (holds(place, listing, entry)) {
      telling = telling || is_telling(place, entry, missing);
    } else if (++absent * 2 > entries.size()) {
      return 0;
    }
  }
  return telling && can_be_stored(place) ? entries.size() - absent : 0;
}

Verdict Search::find(const Path& missing, const Node& node, const std::optional<Path>& anchor) {
  std::vector<Entry> entries;
  Entry names;
  add_leaves(node, names, entries);
  if (entries.empty()) return {.evidence = "nothing inside it is stored to recognise it by"};
  const std::string noun = entries.size() > kSampleSize ? "sampled file" : "file";
  listings_.spend(entries.size());
  thin_out(entries);

  std::vector<Candidate> candidates;
  for (std::string& place : places_to_try(missing, anchor)) {
    if (is_exhausted()) break;
    const std::size_t found = count_held(place, entries, missing);
    if (found != 0) candidates.push_back({std::move(place), found});
  }
  // A rival may be among the places not tried.
  if (is_exhausted()) return {.evidence = "the search reached its limit before this folder"};
  if (candidates.empty()) return {.evidence = "no folder nearby holds its files"};

  std::stable_sort(candidates.begin(), candidates.end(),
                   [](const Candidate& a, const Candidate& b) { return a.found > b.found; });
  const Candidate& best = candidates.front();
  const std::optional<Path> place = Path::parse(best.folder);
  const auto rival = std::find_if(candidates.begin(), candidates.end(), [&](const auto& other) {
    const std::optional<Path> path = Path::parse(other.folder);
    return place && path && !selection::same_folder(host_.fs, *place, *path);
  });
  const std::string share = std::to_string(best.found) + " of " + counted(entries.size(), noun);
  if (rival != candidates.end() && rival->found == best.found) {
    return {.evidence = shown(best.folder) + " and " + shown(rival->folder) + " each hold " +
                        share + ", so the choice is yours",
            .is_contested = true};
  }
  std::string evidence = share + (entries.size() == 1 ? " is there" : " are there");
  if (rival != candidates.end()) {
    evidence += "; " + shown(rival->folder) + " has " + std::to_string(rival->found);
  }
  return {place, evidence};
}

}  // namespace paths_align::doctor_detail
