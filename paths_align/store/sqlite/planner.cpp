#include "store/sqlite/planner.h"

#include <span>
#include <utility>

#include "support/text.h"

namespace paths_align::store::sqlite {
namespace {

// Outside WITHOUT ROWID and STRICT tables a primary key may be NULL, and then picks out no row.
bool has_null_key(Connection& connection, const Table& table) {
  std::string sql = "SELECT 1 FROM main." + quote_name(table.name) + " WHERE 0";
  for (const std::string& column : table.key) sql += " OR " + quote_name(column) + " IS NULL";
  return !connection.run(sql + " LIMIT 1").empty();
}

// A digest lets undo recognise a row that has no key, or whose key changes. Digests do not
// compress, so other rows get none. This overwrites `values` with the new ones.
void add_digests(const TableEdits& table, std::span<Value> values, RowEdit& edit) {
  edit.from_digest = edit.to_digest = 0;
  if (!table.key.empty() && table.address_with(edit, &CellEdit::to) == edit.address) return;
  edit.from_digest = digest(values);
  for (const CellEdit& cell : edit.cells) values[cell.column] = cell.to;
  edit.to_digest = digest(values);
}

void plan_table(Connection& connection, Table table, const Request& request,
                const std::vector<bool>& kept, RecordWriter& writer, UnwrittenBlobs& blobs,
                Outcome& total) {
  RowPlanner planner(table, request, blobs);
  if (!planner.has_work()) return;
  if (has_null_key(connection, table)) table.key.clear();
  const std::size_t address_size = table.address().size();
  if (address_size == 0) {
    table.obstacle = "it has no primary key, and its columns hide every name of the rowid";
  }
  const TableEdits edited{table.name, table.key, table.columns};
  std::size_t changing = 0;
  std::size_t kept_count = 0;
  std::string first_kept;
  RowEdit edit;
  Statement scan(connection, table.select(table.columns));
  for (Row row; scan.next(row);) {
    const std::span<Value> values = std::span(row).subspan(address_size);
    Outcome outcome = planner.plan(std::span(row).first(address_size), values, edit);
    if (!edit.cells.empty()) {
      if (!table.obstacle.empty()) {
        total.problems.push_back(
            {ProblemKind::database, "table " + table.name +
                                        " has old paths and was left: " + table.obstacle +
                                        ". Change them with the database's application"});
        return;
      }
      if (const std::size_t number = changing++; number < kept.size() && kept[number]) {
        if (kept_count++ == 0) {
          first_kept = place_of(table.name, table.columns[edit.cells[0].column], edit.address);
        }
        continue;
      }
      add_digests(edited, values, edit);
      writer.add(edited, edit);
    }
    add_outcome(total, std::move(outcome));
  }
  if (kept_count == 0) return;
  total.notes.push_back(
      first_kept + (kept_count > 1 ? " and " + counted(kept_count - 1, "more row") : "") +
      ": a row for the new path exists already. It was kept, and the old row was left as it is");
}

}  // namespace

Outcome plan_rows(Connection& connection, const Schema& schema, const Request& request,
                  const KeptRows& kept, RecordWriter& writer) {
  require_tables_of(request.row_rules, schema);
  Outcome outcome;
  UnwrittenBlobs blobs(request.matcher);
  for (const Table& table : schema.tables) {
    const auto found = kept.find(table.name);
    plan_table(connection, table, request,
               found == kept.end() ? std::vector<bool>() : found->second, writer, blobs, outcome);
  }
  writer.finish();
  outcome.leftover = blobs.leftover();
  return outcome;
}

}  // namespace paths_align::store::sqlite
