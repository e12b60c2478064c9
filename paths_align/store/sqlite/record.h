#pragma once

#include <cstddef>
#include <functional>

#include "store/in_place.h"
#include "store/sqlite/edits.h"
#include "store/sqlite/record_input.h"

namespace paths_align::store::sqlite {

// A stored record of either version, which is read again for each pass over its rows.
class Record {
 public:
  // `table` counts into Edits::tables, and `row` among that table's rows.
  using Visitor = std::function<void(std::size_t table, std::size_t row, const RowEdit& edit)>;

  // Reads it through once and trusts nothing in it, so a damaged record is refused before any use.
  // Going backward, old and new change places.
  Record(RecordSource source, Direction direction);

  const Edits& edits() const { return edits_; }
  void for_each_row(const Visitor& visit) const;

 private:
  RecordSource source_;
  Direction direction_;
  Edits edits_;
};

}  // namespace paths_align::store::sqlite
