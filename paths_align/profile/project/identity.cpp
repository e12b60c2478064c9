#include "profile/project/identity.h"

#include <algorithm>
#include <iterator>

#include "profile/git/files.h"
#include "profile/project/record.h"
#include "profile/project/witnesses.h"
#include "profile/relocation.h"
#include "select/location.h"
#include "store/json/rewriter.h"
#include "support/text.h"

namespace paths_align::profile {
namespace {

using match::Path;

// A copy has its original's log of commits, and a clone starts from one of them. Nothing unless
// both folders have such a log.
std::optional<bool> share_history(os::FileSystem& fs, const Move& move) {
  const auto old_log = git::read_small_file(fs, move.from.joined(".git/logs/HEAD"));
  const auto new_log = git::read_small_file(fs, move.to.joined(".git/logs/HEAD"));
  if (!old_log || !new_log) return std::nullopt;
  const auto began_in = [](const std::string& log, const std::string& other) {
    const std::vector<std::string_view> fields = split(log, ' ');
    return fields.size() > 1 && other.find(fields[1]) != std::string::npos;
  };
  return began_in(*new_log, *old_log) || began_in(*old_log, *new_log);
}

// Sorted, and without those of `other`, which may lie inside the folder.
std::vector<std::string> own_files_near_top(os::FileSystem& fs, const Path& folder,
                                            const Path& other) {
  std::vector<std::string> paths;
  for (ProjectFiles::File& file : find_files_near_top(fs, folder).files) {
    if (other.contains(folder) || !other.contains(folder.joined(file.path)))
      paths.push_back(std::move(file.path));
  }
  std::ranges::sort(paths);
  return paths;
}

// In doubt they do: a copy takes nothing away from whatever is at the old place.
bool share_files(os::FileSystem& fs, const Move& move) {
  const std::vector<std::string> olds = own_files_near_top(fs, move.from, move.to);
  const std::vector<std::string> news = own_files_near_top(fs, move.to, move.from);
  if (olds.empty() || news.empty()) return news.empty() && !move.from.contains(move.to);
  std::vector<std::string> both;
  std::ranges::set_intersection(olds, news, std::back_inserter(both));
  if (both.size() * 2 < std::min(olds.size(), news.size())) return false;

  // Any two projects have names in common, so some content must agree too, if there is any.
  constexpr std::size_t kMostCompared = 64;
  const Relocation relocation(fs, {move});
  std::size_t compared = 0;
  for (std::size_t i = 0; i < both.size() && compared < kMostCompared; ++i) {
    const Path in_old = move.from.joined(both[i]);
    const Path in_new = move.to.joined(both[i]);
    const std::string old_text = git::read_small_file(fs, in_old).value_or("");
    if (old_text.empty()) continue;
    ++compared;
    const std::string new_text = git::read_small_file(fs, in_new).value_or("");
    const os::Status copy = fs.status(in_new.text());
    const bool has_its_time =
        copy.born > copy.modified && copy.modified == fs.status(in_old.text()).modified;
    if (has_its_time || old_text == new_text ||
        store::json::Rewriter({}).rewritten(old_text, relocation.matcher()) == new_text)
      return true;
  }
  return compared == 0;
}

bool is_same_project(os::FileSystem& fs, const Move& move) {
  const std::optional<ProjectRecord> old_record = read_own_record(fs, move.from);
  const std::optional<ProjectRecord> new_record = read_own_record(fs, move.to);
  if (old_record && new_record && old_record->id == new_record->id) return true;
  if (const std::optional<bool> answer = share_history(fs, move)) return *answer;
  return share_files(fs, move);
}

}  // namespace

// The device is left out, since its number can change at each boot. The time of birth tells a new
// folder from a deleted one whose number it has got.
std::string identity_of(os::FileSystem& fs, const Path& folder) {
  if (!selection::folder_exists(fs, folder)) return {};
  const os::Status status = fs.target_status(folder.text());
  if (status.id == 0) return folder.text();  // as on some shares
  return std::to_string(status.id) + ':' + std::to_string(status.born);
}

bool is_occupied(os::FileSystem& fs, const Path& folder) {
  // It cannot be shown to be gone.
  return os::answer_or(true, [&] {
    return selection::folder_exists(fs, folder) && !fs.list(folder.text()).empty();
  });
}

Occupant occupant_of_old_place(os::FileSystem& fs, const Move& move) {
  if (move.is_pending || move.is_forced || !is_occupied(fs, move.from) ||
      selection::same_folder(fs, move.from, move.to)) {
    return Occupant::none;
  }
  try {
    if (!selection::folder_exists(fs, move.to) || is_same_project(fs, move))
      return Occupant::original;
  } catch (const os::Error&) {
    return Occupant::original;
  }
  return move.from.contains(move.to) ? Occupant::none : Occupant::stranger;
}

}  // namespace paths_align::profile
