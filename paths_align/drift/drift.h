#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "drift/memory.h"
#include "match/matcher.h"
#include "os/file_system.h"
#include "select/location.h"

// From where a workspace was and where it is, to rules.
namespace paths_align::drift {

// Where things were when a dialogue, now in `folder` (a key), stored `path`. Nothing if the path
// does not end in that folder.
std::optional<Location> stored_location(const match::Path& path, std::string_view folder,
                                        const Location& current);

// If `from` is too short to trust, the rule takes it only before a name that exists in `to`.
match::Rule guarded_rule(os::FileSystem& fs, const match::Path& from, const match::Path& to);

// Empty if `stored` is the current place, under whatever name.
match::Stage drift_rules(os::FileSystem& fs, const Location& stored, const Location& current);

// The rules for every file: from the remembered place, and from its other names that do not lead
// here. Those become earlier roots in the memory, and `current` becomes the remembered place.
match::Stage moves_since_last_run(os::FileSystem& fs, const Location& current, Memory& memory);

// From the earlier roots that no longer exist.
match::Stage rules_from_earlier_roots(os::FileSystem& fs, const Location& current,
                                      const Memory& memory);

// Makes the remembered place an earlier root, and `current` the remembered place.
void settle_at(const Location& current, Memory& memory);

// Notes that files may be saved with this place in them, unless it is the remembered one.
void remember_name(const Location& place, Memory& memory);

// Undo takes the files back, but not time: `before` learns where the root has been since, and which
// aliases have been paused.
void keep_what_was_learnt(Memory& before, const Memory& now);

// Remembers a stored location that has no drift rules, if it is spelled otherwise.
void note_other_name(const Location& stored, const Location& current, Memory& memory);

bool has_old(const match::Stage& stage, const match::Path& from);
// Adds the rules whose OLD the stage does not have yet.
void add_rules(match::Stage& stage, const match::Stage& more);

// When a root moves from /a to /a/workspace, or back, and holds a `workspace` of its own, the text
// `/a/workspace/x` may be from before the move or after it. Only the disk can tell which.

// The path that has two meanings, if this is such a move.
std::optional<match::Path> ambiguous_folder(os::FileSystem& fs, const match::Rule& move);

// Rules for each name that exists under only one of the two meanings. They go with `move`.
match::Stage rules_for_nested_move(os::FileSystem& fs, const match::Rule& move);

// Asks the disk what text cannot settle: whether `/media/TV Kids` is the folder `/media/TV` and a
// word, or another folder. Each parent is listed once, and never one on a network or of another OS.
class SiblingFinder {
 public:
  explicit SiblingFinder(os::FileSystem& fs) : fs_(fs) {}

  // Sets `siblings` in each rule. A parent that cannot be listed yields none.
  void fill(match::Stage& rules);

 private:
  // The names in one folder, by the form in which the matcher compares them.
  using Listing = std::multimap<std::u32string, std::string>;

  const Listing& listing_of(const match::Path& folder);

  os::FileSystem& fs_;
  std::map<std::string, Listing> listings_;
};

}  // namespace paths_align::drift
