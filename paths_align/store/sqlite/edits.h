#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "store/sqlite/connection.h"

namespace paths_align::store::sqlite {

struct CellEdit {
  std::size_t column = 0;  // into TableEdits::columns
  std::string from;
  std::string to;
};

struct RowEdit {
  Row address;  // the rowid, or the key as it was when the edits were planned
  // Of the whole row. They recognise it when its address is no proof.
  std::uint64_t from_digest = 0;
  std::uint64_t to_digest = 0;
  std::vector<CellEdit> cells;
};

struct TableEdits {
  std::string name;
  std::vector<std::string> key;      // empty if the addresses are rowids
  std::vector<std::string> columns;  // all that the digests cover
  std::vector<RowEdit> rows;

  std::vector<std::string> edited_columns() const;
};

struct Edits {
  std::int64_t schema_version = 0;
  std::vector<TableEdits> tables;

  // Swaps old and new.
  void reverse();
};

std::uint64_t digest(std::span<const Value> values);

// The stored form is a line with the format's version, then the fields of the structs above in
// order, then a checksum of it all. A number is decimal and ends in a space; text is its length
// and its bytes; a list is its length and its items; a value is a type letter, a number and text.
std::string encode(const Edits& edits);
// Trusts nothing in `bytes`.
Edits decode(std::string_view bytes);

}  // namespace paths_align::store::sqlite
