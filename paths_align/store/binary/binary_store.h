#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "match/matcher.h"
#include "store/input.h"
#include "store/store.h"

// Files that are not text. They count their own bytes, so a path of another length would break
// them: they are never changed, and one that holds an old path is a leftover.
namespace paths_align::store::binary {

// Goes by the first bytes alone. A text store that meets a NUL later on calls plan().
bool claims(Input& input);
std::unique_ptr<Store> make_store(const Policy& policy);

Outcome plan(Input& input, const match::Matcher& rules);
// The same for its head alone, where a disk image names the image that it builds on.
Outcome plan_media(Input& input, const match::Matcher& rules);

// Pictures, sound, films, fonts, archives, models and disk images. They hold no path that could be
// mended, and are most of a project's bytes.

// Such a file is best opened with Input::open_start().
bool has_name_of_media(std::string_view path);
// Its first bytes must agree: a text, a program or a database may have any name.
bool is_media(Input& input);

// Whether the bytes spell a path that the rules would move, in UTF-8 or in UTF-16. Streams.
bool holds_old_path(Input& input, const match::Matcher& rules);
bool holds_old_path(std::string_view bytes, const match::Matcher& rules);
// The same test, made ready for many values that are in memory. `rules` must outlive it.
std::function<bool(std::string_view bytes)> old_path_test(const match::Matcher& rules);

}  // namespace paths_align::store::binary
