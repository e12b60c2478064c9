#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "store/names.h"
#include "store/text/editor.h"
#include "store/text/escapes.h"

// A dialect is a language or a format that a row of one table describes. Each list in a row is of
// words with spaces between them.
namespace paths_align::store::dialect {

enum class Layout : std::uint8_t {
  code,      // paths stand in strings
  words,     // each line splits at blanks
  settings,  // each line is a key and its value
  crontab,   // each line is a variable, or a schedule and a command
  package,   // JSON with commands under "scripts", and `file:` paths that are no URIs
  notebook,  // JSON with lines of code under "source"
};

// One kind of string.
struct Quote {
  // A `*` in both stands for the same run of `tag` characters, as in `r##"…"##`.
  std::string_view open;
  std::string_view close;
  text::Escapes escapes;
  std::string_view tag;
  bool spans_lines = false;
  bool is_character = false;  // so that Rust's `'a` and C++'s `1'000` open nothing
};

struct Dialect {
  Names names;     // of files
  Names programs;  // that run it, after `#!` or as a notebook's language
  Layout layout = Layout::code;
  std::string_view comments;  // marks of one that ends with its line, or `/*`
  std::span<const Quote> quotes;
  // Letters before a string: `r` makes it raw, `b` of bytes, and `f`, `t` or `$` doubles its
  // braces.
  std::string_view prefixes;
  bool has_coding_line = false;  // which may declare a legacy code page

  text::Escapes value;           // of each setting
  Names word_keys;               // settings that then split into words; `Exec*` ones are commands
  text::Escapes bare;            // of a word without quotes
  std::string_view in_commands;  // signs that are doubled there
  std::string_view not_in_programs;  // signs that a command's first word cannot hold
};

// Each gives null if there is none.
const Dialect* dialect_of_file(std::string_view name);
const Dialect* dialect_of_json(std::string_view name);
const Dialect* dialect_of_program(std::string_view name);

// Each edits the editor's text, or a part of it.
void edit_code(text::Editor& editor, std::size_t begin, std::size_t end, const Dialect& dialect);
void edit_settings(text::Editor& editor, const Dialect& dialect);
// One line of a notebook's cell. `language` may be null.
void edit_cell_line(text::Editor& editor, const Dialect* language);

// Whether a line, if it is the first or the second, names the encoding of a Python file.
bool is_coding_line(std::string_view line);

}  // namespace paths_align::store::dialect
