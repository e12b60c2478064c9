#pragma once

#include <cstddef>
#include <string_view>

// Paths that begin with `~`, `$HOME` or another sign for the user's home folder.
namespace paths_align::match {

// The size of such a sign that ends at `end`; 0 if there is none.
std::size_t home_sign_before(std::string_view text, std::size_t end);

// Whether the path at `at` is on another machine, as in `server:~/a` and `kim@server:/a`.
bool follows_host(std::string_view text, std::size_t at);

// What a path has below `home`, from the slash on; empty if it is not there. Both are in neutral
// form.
std::string_view part_below_home(std::string_view path, std::string_view home);

}  // namespace paths_align::match
