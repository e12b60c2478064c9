#include "profile/project/relative_paths.h"

#include <boost/filesystem/path.hpp>

#include "support/files.h"

namespace paths_align::profile {
namespace {

using match::Path;

// In full if the two are on different drives.
std::string way_between(const Path& base, const Path& target) {
  // Byte by byte, so that no code page of Windows comes between.
  const auto to_boost = [](const Path& path) {
    return boost::filesystem::path(
        boost::filesystem::path::string_type(path.text().begin(), path.text().end()));
  };
  const boost::filesystem::path way = to_boost(target).lexically_relative(to_boost(base));
  std::string text;
  for (const auto unit : way.native()) text += static_cast<char>(unit);
  return with_slashes(text.empty() ? target.text() : text);
}

}  // namespace

RelativePaths::RelativePaths(os::FileSystem& fs, const Relocation& relocation)
    : fs_(fs), relocation_(relocation), place_(relocation.destination()) {
  if (relocation.is_beside()) return;
  place_ = real_move(fs, relocation.moves().front()).to;
  for (const Move& move : relocation.moves()) earlier_places_.push_back(real_move(fs, move).from);
}

std::optional<RelativePaths::Answer> RelativePaths::rework(const Path& base,
                                                           std::string_view text) const {
  const std::optional<Path> base_after = base.moved(relocation_.folder(), place_);
  if (!base_after || text.starts_with('/') || Path::parse(text)) return std::nullopt;
  std::optional<Answer> found;
  if (relocation_.is_beside()) {
    const Path stored = base_after->joined(text);
    const Path meant = relocation_.followed(stored);
    if (!meant.same_as(stored)) found = answer(*base_after, meant, text.ends_with('/') ? "/" : "");
  }
  for (const Path& earlier : earlier_places_) {
    if (!found) found = leading_out(earlier, *base_after, text);
  }
  return found && !climbs_out_of_link(base, text) ? found : std::nullopt;
}

// Nothing in the text tells for which place it was written, so the disk is asked. Its end may be a
// pattern, or a file that is yet to be made, so the longest start that exists decides.
std::optional<RelativePaths::Answer> RelativePaths::leading_out(const Path& earlier,
                                                                const Path& base,
                                                                std::string_view text) const {
  const Path base_before = base.moved(place_, earlier).value_or(base);
  std::string_view start = text.substr(0, text.find_last_not_of('/') + 1);
  do {
    const Path stored = base_before.joined(start);
    const Path meant = stored.moved(earlier, place_).value_or(stored);
    const Path as_it_is = base.joined(start);
    if (meant.same_as(as_it_is)) break;
    const bool works = type_after_run(as_it_is) != os::FileType::missing;
    if (type_after_run(meant) != os::FileType::missing) {
      const bool leads_to_original = earlier.contains(as_it_is) && !place_.contains(as_it_is);
      Answer found = answer(base, meant, text.substr(start.size()));
      found.is_in_doubt = works && !leads_to_original && !relocation_.moves().front().is_pending;
      return found;
    }
    if (works || name_of(start) == "..") break;
    start = parent_of(start);
  } while (!start.empty() && name_of(start) != "..");
  return std::nullopt;
}

RelativePaths::Answer RelativePaths::answer(const Path& base, const Path& target,
                                            std::string_view tail) const {
  return {way_between(base, target).append(tail),
          type_after_run(target.joined(tail)) == os::FileType::directory};
}

// After a link, `..` starts from that link's target, which keeps its meaning by itself.
bool RelativePaths::climbs_out_of_link(const Path& base, std::string_view text) const {
  for (; !text.empty(); text = parent_of(text)) {
    const std::string_view before = parent_of(text);
    if (name_of(text) == ".." && !before.empty() && name_of(before) != ".." &&
        fs_.is_link(join(base.text(), before))) {
      return true;
    }
  }
  return false;
}

// A link counts even if it leads nowhere, as the same move may have broken it.
os::FileType RelativePaths::type_after_run(const Path& path) const {
  const std::optional<Path> now = relocation_.on_disk(path);
  // Closed to us, or text that is no path.
  return os::answer_or(os::FileType::missing,
                       [&] { return now ? fs_.status(now->text()).type : os::FileType::missing; });
}

}  // namespace paths_align::profile
