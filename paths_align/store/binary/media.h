#pragma once

#include <string_view>

#include "store/input.h"

// Pictures, sound, films, fonts, archives, models and disk images. They hold no path that could be
// mended, and are most of a project's bytes.
namespace paths_align::store::binary {

// Such a file is best opened with Input::open_start().
bool has_name_of_media(std::string_view path);
// Its first bytes must agree: a text, a program or a database may have any name.
bool is_media(Input& input);

}  // namespace paths_align::store::binary
