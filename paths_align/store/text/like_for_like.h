#pragma once

#include <cstdint>
#include <string_view>

#include "match/finding.h"

// Where a new path may be written although it is not known how it will be read. `rm -rf /old/dist`
// must never become `rm -rf /my store/dist`. A finding's offsets are those of the `text` beside it.
namespace paths_align::store::text {

// Whether the new path has only letters, digits, `/._-`, a drive's colon and what the old one held
// bare. Such a path is safe in any syntax.
bool is_plain(std::string_view text, const match::Finding& finding);

// The quick test for most such paths: it has no drive, and needs nothing of the old one.
bool is_portable_path(std::string_view path);

// Writes a Windows path with `/`, unless the old one had `\` too.
void prefer_slashes(std::string_view text, match::Finding& finding);

// What is known of text that has no escapes. Each says where a path that is not plain may stand.
enum class Trust : std::uint8_t {
  history,  // anywhere
  prose,    // anywhere but in what looks like a command
  comment,  // anywhere, but a quotation may be code
  unknown,  // as a whole value: a line, a quotation or a setting
  code,     // as a whole quotation or line
  none,     // nowhere
};

// Whether the new path may stand in this line, if need be with `/` for `\`. `is_continued` says
// that it is only a part of one, as after a line that ends in a backslash.
bool fit_into_line(std::string_view line, match::Finding& finding, Trust trust, bool is_continued);

// What a string is for. Its own quotes are known, but not what reads it next.
enum class Use : std::uint8_t {
  prose,     // as Trust::prose
  argument,  // an item of a list, so `--dir=/a` is one word
  value,
  command,
};

// As fit_into_line(), for the decoded text of a string.
bool fit_into_string(std::string_view text, match::Finding& finding, Use use);

// What the names around a string say of it. `key` is the nearest, and `parent` is that of the table
// which holds it. An item has the key of its list.
Use use_of(std::string_view key, std::string_view parent, bool is_item, Use otherwise);

// Whether the line is indented below a key such as `commands =`. `earlier` is all before the line.
bool is_under_command(std::string_view earlier, std::string_view line);

// The name that a value follows: the `dir` of `dir = `, or the `system` of `os.system(`.
std::string_view label_before(std::string_view text, std::size_t at);

inline constexpr std::string_view kMayBeCommand =
    "this may be a command, in which the new path would need quotes";
inline constexpr std::string_view kMayBeMisread =
    "the new path has a space or a sign that may be read as something else here";

}  // namespace paths_align::store::text
