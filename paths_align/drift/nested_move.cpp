#include "drift/drift.h"

#include "select/location.h"
#include "select/selection.h"

namespace paths_align::drift {
namespace {

using match::Path;

// How far two folders that have names in common are compared.
constexpr int kComparedLevels = 4;

// `inner` is the new root's own folder with the name that the move added or removed.
std::optional<Path> inner_folder(os::FileSystem& fs, const match::Rule& move) {
  if (move.from.same_as(move.to)) return std::nullopt;
  std::optional<Path> inner =
      move.from.contains(move.to) ? move.to.moved(move.from, move.to) : std::optional(move.from);
  if (!inner || !move.to.contains(*inner) || !selection::folder_exists(fs, *inner))
    return std::nullopt;
  return inner;
}

void compare(os::FileSystem& fs, const Path& outer, const Path& inner, bool moved_down, int levels,
             match::Stage& rules) {
  for (const os::DirectoryEntry& entry : fs.list(inner.text())) {
    if (selection::is_never_scanned(entry.name)) continue;
    const Path in_outer = outer.joined(entry.name);
    const Path in_inner = inner.joined(entry.name);
    const os::FileType twin = fs.status(in_outer.text()).type;
    if (twin == os::FileType::missing) {
      // After a move up, text that names this is new already, and a rule to itself keeps it so.
      rules.push_back({moved_down ? in_outer : in_inner, in_inner});
    } else if (levels > 1 && twin == os::FileType::directory && entry.type == twin) {
      compare(fs, in_outer, in_inner, moved_down, levels - 1, rules);
    }
  }
}

}  // namespace

std::optional<Path> ambiguous_folder(os::FileSystem& fs, const match::Rule& move) {
  if (!inner_folder(fs, move)) return std::nullopt;
  return move.from.contains(move.to) ? move.to : move.from;
}

match::Stage rules_for_nested_move(os::FileSystem& fs, const match::Rule& move) {
  match::Stage rules;
  if (const std::optional<Path> inner = inner_folder(fs, move))
    compare(fs, move.to, *inner, move.from.contains(move.to), kComparedLevels, rules);
  return rules;
}

}  // namespace paths_align::drift
