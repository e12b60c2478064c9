#include "store/sqlite/table_writer.h"

#include <sqlite3.h>

#include <optional>
#include <utility>

namespace paths_align::store::sqlite {
namespace {

SqlValue placeholder(std::size_t row, const CellEdit& cell) {
  if (!cell.to.has_bytes()) return cell.from;
  return {cell.to.type, 0, "\x01paths_align " + std::to_string(row) + " " + cell.to.bytes};
}

std::string update_sql(const Table& table, const TableEdits& edits,
                       const std::vector<std::size_t>& columns) {
  // OR ABORT overrides a table's ON CONFLICT REPLACE, which would delete the other row. It is
  // not the rule because it would also override the steps of a trigger.
  std::string sql = table.resolves_conflicts ? "UPDATE OR ABORT main." : "UPDATE main.";
  sql += quote_name(table.name);
  const char* separator = " SET ";
  for (const std::size_t column : columns) {
    sql += std::exchange(separator, ", ") + quote_name(edits.columns[column]) + " = ?";
  }
  return sql + table.where();
}

}  // namespace

TableWriter::TableWriter(Connection& connection, Table table, const TableEdits& edits,
                         bool same_schema, Applied& applied, std::vector<Change>* changes)
    : connection_(connection),
      table_(std::move(table)),
      edits_(edits),
      applied_(applied),
      changes_(changes),
      lookup_(connection, table_, edits),
      locator_(make_locator(connection, table_, edits, same_schema)) {}

void TableWriter::write(std::size_t row, const RowEdit& edit) {
  const std::optional<Row> address = locator_->address_of(row, edit);
  if (!address) return leave(row, edit);
  count(update_row(*address, edit.cells, *address), edit, *address);
}

bool TableWriter::write_all(std::size_t first, std::span<const RowEdit> edits) {
  if (changes_ != nullptr || edits.size() < 2) return false;
  std::vector<BulkUpdate::Item> items;
  items.reserve(edits.size());
  for (const RowEdit& edit : edits) {
    const std::optional<Row> found =
        locator_->trusts_addresses() ? std::nullopt : locator_->address_of(first++, edit);
    const Row& address = found ? *found : edit.address;
    if ((!found && !locator_->trusts_addresses()) || address.size() != 1 ||
        address[0].type != SqlValue::Type::integer) {
      return false;
    }
    items.push_back({address[0].number, &edit});
  }
  const std::size_t count = bulk_.run(items);
  applied_.changed += count * edits.front().cells.size();
  return count == edits.size();
}

void TableWriter::leave(std::size_t row, const RowEdit& edit) {
  const std::optional<Row> address = locator_->address_of(row, edit);
  const std::optional<Row> values = address ? lookup_.fetch(*address) : std::nullopt;
  for (const CellEdit& cell : edit.cells) {
    if (!values || (*values)[cell.column] != cell.to) ++applied_.left;
  }
}

void TableWriter::step_aside(std::size_t row, const RowEdit& edit) {
  const std::optional<Row> address = locator_->address_of(row, edit);
  if (!address) return;
  std::vector<CellEdit> cells = edit.cells;
  for (CellEdit& cell : cells) cell.to = placeholder(row, cell);
  update_row(*address, cells, *address);
}

void TableWriter::step_back(std::size_t row, const RowEdit& edit) {
  const std::optional<Row> address = locator_->address_of(row, edit);
  if (!address) return leave(row, edit);
  Row address_aside = *address;
  std::vector<CellEdit> cells = edit.cells;
  for (CellEdit& cell : cells) {
    const std::size_t position = edits_.position_in_key(cell.column);
    const bool has_moved = position < edits_.key.size() && address_aside[position] == cell.from;
    cell.from = placeholder(row, cell);
    if (has_moved) address_aside[position] = cell.from;
  }
  count(update_row(address_aside, cells, *address), edit, *address);
}

TableWriter::Progress TableWriter::update_row(const Row& address,
                                              const std::vector<CellEdit>& cells,
                                              const Row& shown_as) {
  const std::optional<Row> values = lookup_.fetch(address);
  if (!values) return {.left = cells.size()};
  Progress progress;
  std::vector<std::size_t> columns;
  Row parameters;
  for (std::size_t at = 0; at < cells.size(); ++at) {
    const CellEdit& cell = cells[at];
    const SqlValue& value = (*values)[cell.column];
    if (value == cell.from) {
      progress.written.push_back(at);
      columns.push_back(cell.column);
      parameters.push_back(cell.to);
    } else if (value != cell.to) {
      ++progress.left;
    }
  }
  if (columns.empty()) return progress;
  parameters.insert(parameters.end(), address.begin(), address.end());
  try {
    auto update = updates_.find(columns);
    if (update == updates_.end()) {
      update =
          updates_.try_emplace(columns, connection_, update_sql(table_, edits_, columns)).first;
    }
    update->second.run(parameters);
    if (sqlite3_changes(connection_.handle()) != 1) {
      throw Error(ProblemKind::database,
                  "the row cannot be updated. Run `PRAGMA integrity_check` on it");
    }
  } catch (const DiskError&) {
    throw;
  } catch (const Error& error) {
    const std::string place = place_of(table_.name, edits_.columns[columns.front()], shown_as);
    throw Error(error.kind(), place + ": " + error.what());
  }
  return progress;
}

void TableWriter::count(const Progress& progress, const RowEdit& edit, const Row& address) {
  applied_.changed += progress.written.size();
  applied_.left += progress.left;
  if (changes_ == nullptr) return;
  for (const std::size_t at : progress.written) {
    const CellEdit& cell = edit.cells[at];
    changes_->push_back(
        describe_cell(cell, place_of(table_.name, edits_.columns[cell.column], address)));
  }
}

}  // namespace paths_align::store::sqlite
