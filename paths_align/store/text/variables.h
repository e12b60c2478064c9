#pragma once

#include <string_view>
#include <unordered_set>

#include "store/names.h"

// After `D=/old`, an `rm -r $D` would split a new path at its blanks. These find such uses of a
// name anywhere in a file. The names are views of the text.
namespace paths_align::store::text {

using Variables = std::unordered_set<std::string_view>;

// Programs that show a line to be a command even though it has no flag.
inline constexpr Names kCommonPrograms =
    "cd rm rmdir cp mv ln mkdir chmod chown rsync tar sudo sh bash python python3";

// `$D`, `${D}` and `$(D)`, unless a quote comes first.
Variables names_after_dollar(std::string_view text);

// What any language puts into a command without quotes: `rm -r {D}`, `"cd " + D`, `x --out %(D)s`.
Variables names_in_commands(std::string_view text);

}  // namespace paths_align::store::text
