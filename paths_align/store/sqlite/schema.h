#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "store/sqlite/connection.h"
#include "store/sqlite/sql_text.h"

namespace paths_align::store::sqlite {

// A table that stores text of its own.
struct Table {
  std::string name;
  std::vector<std::string> columns;    // neither generated nor hidden
  std::vector<std::string> generated;  // SQLite works these out again on an update
  // The primary key. Empty where rows go by their rowid.
  std::vector<std::string> key;
  std::vector<std::string> collations;  // one for each key column; empty for the column's own
  std::string rowid;                    // a name for it that no column has taken, if there is one
  bool is_virtual = false;              // then VACUUM keeps its rowids
  bool resolves_conflicts = false;      // it has an ON CONFLICT clause
  std::string obstacle;                 // why it must not be written, if so

  // The columns that pick out one row: the key, or else the rowid.
  std::vector<std::string> address() const;
  // "WHERE …", with a parameter for each column of the address.
  std::string where() const;
  // Selects the address, then `selected`.
  std::string select(const std::vector<std::string>& selected) const;
};

// A full-text index that keeps no copy of its text.
struct TextIndex {
  std::string name;
  std::string content;  // the table or view that has the text; empty for a contentless index
  std::vector<std::string> columns;
};

struct Schema {
  std::vector<Table> tables;
  std::vector<TextIndex> indexes;

  const Table* find(const std::string& name) const;
};

Schema read_schema(Connection& connection);
// Moves on with every change to the schema, and with VACUUM.
std::int64_t schema_version(Connection& connection);

}  // namespace paths_align::store::sqlite
