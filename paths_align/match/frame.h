#pragma once

#include <cstddef>
#include <string_view>

#include "match/spelling.h"

// Text does not mark where a name ends. These tell how far a path is likely to run.
namespace paths_align::match {

// How surely a path fills the rest of its string, line or quotation.
enum class Frame : unsigned char {
  prose,     // `see /a/b`
  labelled,  // `DIR=/a/b`, `Path: /a/b`, an indented line: words may follow it
  item,      // `--dir=/a/b`, `/x;/a/b`: only a flag or another item may follow it
  whole,     // `/a/b`, `"/a/b"`
};

struct Label {
  Frame frame = Frame::prose;  // prose if no path follows a label here
  std::size_t value = 0;       // where that path begins
};

// Reads what stands before the first path of the line or quotation that starts at `begin`.
Label label_at(std::string_view text, std::size_t begin);

// Whether an item of a list of paths starts here: `/a`, `D:\a`, `~/a`, `../a`, `$HOME` or `%PATH%`.
bool begins_item(std::string_view text, std::size_t at);

// Whether a word starts as names do and the words of a sentence do not: with a capital, a digit or
// a letter beyond ASCII.
bool begins_like_title(std::string_view text, std::size_t at);

// What stands between one place and the next separator of the path's own kind.
enum class Run : unsigned char {
  none,   // there is no such separator nearby, or what precedes it is no name
  words,  // `and then src/`
  name,   // one word, or the words of a title: `data/`, `Wind & Fire/`
};

Run run_to_separator(std::string_view text, std::size_t at, const Spelling& spelling);

}  // namespace paths_align::match
