#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "store/in_place.h"
#include "store/sqlite/bulk_update.h"
#include "store/sqlite/locate.h"

namespace paths_align::store::sqlite {

// Writes the edited rows of one table. Each cell is set only if it still has its old value.
class TableWriter {
 public:
  // Values that were written or left are counted in `applied`. `changes` may be null.
  TableWriter(Connection& connection, Table table, const TableEdits& edits, bool same_schema,
              Applied& applied, std::vector<Change>* changes);

  Locator& locator() { return *locator_; }

  // If it throws a `key_conflict`, nothing was written or counted, and it may be tried again.
  void write(std::size_t row, const RowEdit& edit);
  // Writes rows that follow each other in one step, if it can. If it returns false, each must still
  // be written by itself.
  bool write_all(std::size_t first, std::span<const RowEdit> edits);
  // Counts a row that will not be written.
  void leave(std::size_t row, const RowEdit& edit);
  // The same as write(), in two steps. In between, the row holds text that clashes with no other.
  void step_aside(std::size_t row, const RowEdit& edit);
  void step_back(std::size_t row, const RowEdit& edit);

 private:
  struct Progress {
    std::vector<std::size_t> written;  // into RowEdit::cells
    std::size_t left = 0;
  };

  // `shown_as` is the address that the user knows the row by.
  Progress update_row(const Row& address, const std::vector<CellEdit>& cells, const Row& shown_as);
  void count(const Progress& progress, const RowEdit& edit, const Row& address);

  Connection& connection_;
  Table table_;
  const TableEdits& edits_;
  Applied& applied_;
  std::vector<Change>* changes_;
  RowLookup lookup_;
  BulkUpdate bulk_{connection_, table_, edits_};
  std::unique_ptr<Locator> locator_;
  std::map<std::vector<std::size_t>, Statement> updates_;  // by the columns that they set
};

}  // namespace paths_align::store::sqlite
