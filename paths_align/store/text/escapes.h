#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "store/text/value.h"

// The ways of escaping text that most languages share, as data.
namespace paths_align::store::text {

enum class Backslash : std::uint8_t {
  none,   // it stands for itself
  marks,  // it escapes itself and the `marks`
  codes,  // it escapes any sign, and begins `\n`, `\x41`, `\303` and `\u00e9`
  wide,   // for reading only: `\/`, and codes of what is not ASCII. `C:\new\x64` has neither
};

// How a character that is not ASCII is written.
enum class Wide : std::uint8_t { as_given, bytes, utf16, utf32 };

struct Escapes {
  Backslash backslash = Backslash::none;
  std::string_view marks;      // written after a backslash
  std::string_view doubled;    // written twice
  std::string_view forbidden;  // cannot be written at all
  Wide wide = Wide::as_given;
  bool has_blank_code = false;  // `\s`
};

// Adds what the text between two offsets stands for. `quote` is as for Value::add().
void add_decoded(Value& value, std::string_view file, std::size_t begin, std::size_t end,
                 const Escapes& escapes, char quote = '\0');
Value decoded(std::string_view file, std::size_t begin, std::size_t end, const Escapes& escapes);
// Adds only the escape at `at`, as Backslash::codes reads it, and returns where it ends.
std::size_t add_backslash_escape(Value& value, std::string_view file, std::size_t at,
                                 char quote = '\0');

// A sign that has a backslash in `stored`, as in `C\:` and `\/`, gets one again.
std::string encoded(std::string_view text, const Escapes& escapes, std::string_view stored = {});

// The first of `signs` that no backslash escapes, or the text's size.
std::size_t find_unescaped(std::string_view text, std::size_t at, std::string_view signs);

}  // namespace paths_align::store::text
