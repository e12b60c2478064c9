#pragma once

#include <optional>
#include <vector>

#include "store/sqlite/connection.h"
#include "store/sqlite/edits.h"
#include "store/sqlite/schema.h"

// Finds the rows that edits were planned for. An address alone proves nothing: VACUUM renumbers
// the rows of a table with no primary key, and a key that is a path may have passed from one row
// to another. Where it is in doubt, a row counts as gone.
namespace paths_align::store::sqlite {

struct FoundRow {
  Row address;               // as it is now
  std::uint64_t digest = 0;  // likewise
  // The cells that still have their old text, and how many have neither that nor the new.
  std::vector<const CellEdit*> pending;
  std::size_t foreign = 0;
};

// One entry for each of `edits.rows`. `same_schema` says that there has been no VACUUM since.
std::vector<std::optional<FoundRow>> locate(Connection& connection, const Table& table,
                                            const TableEdits& edits, bool same_schema);

// Puts `text` in the address if that column is part of the key.
void set_key_column(const TableEdits& edits, std::size_t column, const std::string& text,
                    Row& address);

}  // namespace paths_align::store::sqlite
