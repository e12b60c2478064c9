#pragma once

#include <optional>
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

}  // namespace paths_align::drift
