#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "match/matcher.h"
#include "store/json/rewriter.h"
#include "store/sqlite/blobs.h"
#include "store/sqlite/edits.h"
#include "store/sqlite/rows.h"
#include "store/sqlite/schema.h"
#include "store/sqlite/taken_cells.h"

namespace paths_align::store::sqlite {

// What to change in a database.
struct Request {
  const Policy& policy;
  const match::Matcher& matcher;
  const std::vector<RowRule>& row_rules;
  json::Rewriter& rewriter;
};

// Works out the edit of one row of a table after another.
class RowPlanner {
 public:
  // Throws if a rule names a column that the table lacks.
  RowPlanner(const Table& table, const Request& request, UnwrittenBlobs& blobs);

  bool has_work() const { return taken_.takes_any() || !rules_.empty(); }
  // Fills the address and the cells of `edit`. `values` are those of Table::columns.
  Outcome plan(std::span<const Value> address, std::span<const Value> values, RowEdit& edit);

 private:
  struct BoundRule {
    const RowRule* rule;
    std::vector<std::size_t> columns;  // into Table::columns
  };

  std::string place(std::size_t column, const RowEdit& edit) const;
  void follow(const BoundRule& rule, std::span<const Value> values, RowEdit& edit,
              Outcome& outcome) const;
  void rewrite(std::size_t column, const Value& value, std::span<const Scope> take, RowEdit& edit,
               Outcome& outcome);

  const Table& table_;
  const Request& request_;
  UnwrittenBlobs& blobs_;
  TakenCells taken_;
  std::vector<BoundRule> rules_;
  std::string new_text_;
};

// Throws if a rule names a table that the schema lacks.
void require_tables_of(const std::vector<RowRule>& rules, const Schema& schema);
// Adds the outcome of a cell to that of its row, or a row's to the database's.
void add_outcome(Outcome& total, Outcome part);

}  // namespace paths_align::store::sqlite
