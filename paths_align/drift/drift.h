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

// Empty if `stored` is the current place, under whatever name.
match::Stage drift_rules(os::FileSystem& fs, const Location& stored, const Location& current);

// The rules for every file: from `previous`, from other names of the place that have ceased to lead
// here and, with `with_earlier`, from earlier places that are gone. Brings the memory up to date.
match::Stage arrive(os::FileSystem& fs, const Location& current,
                    const std::optional<Location>& previous, bool with_earlier, Memory& memory);

// Remembers a stored location that has no drift rules, if it is spelled otherwise.
void note_other_name(const Location& stored, const Location& current, Memory& memory);

// Adds the rules whose OLD the stage does not have yet.
void add_rules(match::Stage& stage, const match::Stage& more);

}  // namespace paths_align::drift
