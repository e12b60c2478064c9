#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "store/outcome.h"
#include "store/sqlite/value.h"

// What a plan changes in a database. Rows pass through memory one at a time, so only the summary of
// each table is ever held whole.
namespace paths_align::store::sqlite {

struct CellEdit {
  std::size_t column = 0;  // into TableEdits::columns
  SqlValue from;
  SqlValue to;
};

struct RowEdit {
  Row address;  // the rowid, or the key as it was when the edits were planned
  // Of the whole row. They recognise it when its address is no proof, and are 0 otherwise.
  std::uint64_t from_digest = 0;
  std::uint64_t to_digest = 0;
  std::vector<CellEdit> cells;
};

// Rows are handed from thread to thread in batches of at most so many, or about so many bytes.
inline constexpr std::size_t kBatchRows = 1024;
inline constexpr std::size_t kBatchBytes = 1 << 18;

struct TableEdits {
  std::string name;
  std::vector<std::string> key;      // empty if the addresses are rowids
  std::vector<std::string> columns;  // all that the digests cover
  std::set<std::string> edited_columns;
  std::size_t row_count = 0;
  std::size_t last_counted_column = std::string::npos;

  // Adds a row to the three fields above.
  void count(const RowEdit& row);
  // The row's address before (`&CellEdit::from`) or after (`&CellEdit::to`) its edit.
  Row address_with(const RowEdit& row, SqlValue CellEdit::*side) const;
  // Where a column stands in the key. The key's size if it is no part of it.
  std::size_t position_in_key(std::size_t column) const;
};

struct Edits {
  std::int64_t schema_version = 0;
  bool keep_existing_rows = false;  // as in the Policy
  std::vector<TableEdits> tables;
};

std::uint64_t digest(std::span<const SqlValue> values);

// Names a value for people: table/column/row.
std::string place_of(const std::string& table, const std::string& column,
                     std::span<const SqlValue> address);
// The edit of one cell, as a preview shows it.
Change describe_cell(const CellEdit& cell, std::string place);

}  // namespace paths_align::store::sqlite
