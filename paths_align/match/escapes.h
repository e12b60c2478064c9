#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// The ways in which paths escape awkward characters, such as `My%20Shop` and `My\ Shop`.
namespace paths_align::match {

enum class Escapes : unsigned char {
  none,
  shell,  // a backslash before whatever a shell would read
  glob,   // a backslash before wildcards. Only written: it is read as `shell`
  link,   // `%XX` for what would break a Markdown link, and nothing else
  uri,    // `%XX` for all but letters, digits, `-._~:` and the separators
  all,    // `%XX` for colons and separators too, as from encodeURIComponent
};

constexpr bool uses_percent(Escapes escapes) { return escapes >= Escapes::link; }

// The byte that `%XX` at `at` stands for, or -1.
int percent_escape_at(std::string_view text, std::size_t at);
// A `%` that begins no escape stands for itself.
std::string percent_decoded(std::string_view text);
// All but letters, digits, `._-` and `kept`.
std::string percent_encoded(std::string_view text, std::string_view kept = {});

// How many backslashes at `at` escape a character for a shell; 0 if they do not. There is more than
// one where the command was itself quoted.
std::size_t shell_escape_at(std::string_view text, std::size_t at);

// Appends one byte of a name. `backslashes` is for Escapes::shell.
void append_escaped(std::string& out, char byte, Escapes escapes, std::size_t backslashes);

}  // namespace paths_align::match
