#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

// The stored form of a database's edits. A number is decimal and ends in a space. A text is its
// length and its bytes, and a list is its length and its items. A value is a type letter, a number
// and a text.
//
// Version 2 is its first line and one Zstandard frame with a checksum. The frame holds:
//
//     the schema version, and 1 or 0 for keep_existing_rows
//     for each table:  `T`, name, list of key columns, list of columns
//       for each row:  `R`, address (a list of values), old digest, new digest, list of cells
//     `E`
//
// A cell is its column, the type, number and length of the old value and of the new one, and then
// the bytes of both in alternating slices. Each slice of the new value thus follows the slice that
// it nearly repeats, and compresses to almost nothing however long the value is.
//
// Version 1 is only read. It is not compressed: its first line, the schema version, a list of
// tables each with a list of rows, and the XXH64 of all that. A cell is its column and two texts.
namespace paths_align::store::sqlite {

inline constexpr std::string_view kVersion1Line = "paths_align database edits 1\n";
inline constexpr std::string_view kVersion2Line = "paths_align database edits 2\n";

// Calls `slice(old_length, new_length)` for each pair of slices of a cell, in order.
template <typename Slice>
void for_each_slice(std::size_t old_size, std::size_t new_size, Slice slice) {
  constexpr std::size_t kLongestSlice = 1 << 15;
  for (std::size_t left = std::max(old_size, new_size) / kLongestSlice + 1; left > 0; --left) {
    const std::size_t old_length = old_size / left;
    const std::size_t new_length = new_size / left;
    slice(old_length, new_length);
    old_size -= old_length;
    new_size -= new_length;
  }
}

}  // namespace paths_align::store::sqlite
