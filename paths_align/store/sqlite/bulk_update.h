#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "store/sqlite/connection.h"
#include "store/sqlite/edits.h"
#include "store/sqlite/schema.h"

namespace paths_align::store::sqlite {

// Updates many rows in one statement, which takes half the time of a statement for each.
class BulkUpdate {
 public:
  struct Item {
    std::int64_t address;
    const RowEdit* edit;
  };

  BulkUpdate(Connection& connection, const Table& table, const TableEdits& edits)
      : connection_(connection), table_(table), edits_(edits) {}

  // Sets the rows whose cells all still have their old values, and returns how many those are.
  // Sets none unless the addresses rise and all edits are of the same columns, or if two rows
  // clash.
  std::size_t run(std::span<const Item> items);

 private:
  Statement& statement_for(const RowEdit& edit);

  Connection& connection_;
  const Table& table_;
  const TableEdits& edits_;
  std::map<std::vector<std::size_t>, Statement> statements_;  // by the columns that they set
};

}  // namespace paths_align::store::sqlite
