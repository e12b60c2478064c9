#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "store/policy.h"
#include "store/sqlite/schema.h"
#include "store/sqlite/value.h"

namespace paths_align::store::sqlite {

// Policy::take, applied to one table. Names of tables and columns ignore case, as in SQL.
class TakenCells {
 public:
  // `take` and `table` must outlive it.
  TakenCells(const std::vector<Scope>& take, const Table& table);

  // False if the table need not be read.
  bool takes_any() const { return takes_all_ || !scopes_.empty(); }
  // Moves on to a row, given as the values of Table::columns.
  void enter(std::span<const SqlValue> values);
  // Nothing if this cell is not taken. Else the fields to take in the JSON that it holds, which
  // are none if it is taken whole. The result lasts until the next call.
  std::optional<std::span<const Scope>> within(std::size_t column);

 private:
  struct TableScope {
    const Scope* scope;
    std::vector<std::vector<Field>> fields;  // for each column, what follows table and column
    std::vector<std::size_t> where_columns;
    bool takes_row = true;
  };

  bool takes_all_;
  std::vector<TableScope> scopes_;
  Scope inner_;
};

}  // namespace paths_align::store::sqlite
