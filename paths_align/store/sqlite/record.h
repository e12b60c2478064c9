#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <utility>

#include "store/in_place.h"
#include "store/sqlite/edits.h"
#include "store/zstd/stream.h"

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

// Copies some of the record's bytes from this offset, and returns how many. 0 at the end.
using RecordSource =
    std::function<std::size_t(std::uint64_t offset, char* buffer, std::size_t size)>;

// A stored record of either version, which is read again for each pass over its rows.
class Record {
 public:
  // `table` counts into Edits::tables, and `row` among that table's rows.
  using Visitor = std::function<void(std::size_t table, std::size_t row, const RowEdit& edit)>;

  // The same for rows of one table that follow each other, of which `first` is the number.
  using BatchVisitor =
      std::function<void(std::size_t table, std::size_t first, std::span<const RowEdit> rows)>;

  // Reads it through once and trusts nothing in it, so a damaged record is refused before any use.
  // Going backward, old and new change places.
  Record(RecordSource source, Direction direction, bool has_spare_thread = false);

  const Edits& edits() const { return edits_; }
  // With a spare thread, the visitor may be called on that, one call at a time.
  void for_each_batch(const BatchVisitor& visit) const;
  void for_each_row(const Visitor& visit) const;

 private:
  RecordSource source_;
  Direction direction_;
  bool has_spare_thread_;
  std::size_t row_count_ = 0;
  Edits edits_;
};

using RecordOutput = std::function<void(std::string_view piece)>;

// Writes a record as the rows come. With no rows, it writes nothing.
class RecordWriter {
 public:
  // `heading` has no tables yet.
  RecordWriter(Edits heading, RecordOutput output)
      : edits_(std::move(heading)), output_(std::move(output)) {}

  // The rows of one table must follow each other.
  void add(const TableEdits& table, const RowEdit& row);
  void finish();
  // The summary of what was added.
  const Edits& edits() const { return edits_; }

 private:
  void put_cell(const CellEdit& cell);
  void put_names(const std::vector<std::string>& names);
  void put_value_head(const SqlValue& value);
  template <typename Number>
  void put_number(Number number);
  void put(std::string_view bytes);

  Edits edits_;
  RecordOutput output_;
  std::optional<zstd::Compressor> compressor_;  // from the first row on
  std::string plain_;
};

}  // namespace paths_align::store::sqlite
