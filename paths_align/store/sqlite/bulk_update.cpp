#include "store/sqlite/bulk_update.h"

#include <sqlite3.h>

#include <algorithm>

#include "store/sqlite/sql_text.h"

namespace paths_align::store::sqlite {
namespace {

// What the statement's two functions work on. SQLite asks about the rows in their order.
struct BulkRows {
  std::span<const BulkUpdate::Item> items;
  std::size_t next = 0;

  const RowEdit* find(sqlite3_value* address) {
    if (sqlite3_value_type(address) != SQLITE_INTEGER) return nullptr;
    const std::int64_t wanted = sqlite3_value_int64(address);
    if (next > 0 && items[next - 1].address >= wanted) --next;
    if (next == items.size() || items[next].address != wanted) {
      next = static_cast<std::size_t>(
          std::ranges::lower_bound(items, wanted, {}, &BulkUpdate::Item::address) - items.begin());
    }
    return next < items.size() && items[next].address == wanted ? items[next++].edit : nullptr;
  }
};

thread_local BulkRows bulk_rows;

bool is_stored_as(sqlite3_value* stored, const SqlValue& value) {
  if (sqlite3_value_type(stored) !=
      (value.type == SqlValue::Type::text ? SQLITE_TEXT : SQLITE_BLOB))
    return false;
  const auto* data = static_cast<const char*>(sqlite3_value_blob(stored));
  return std::string_view(data, static_cast<std::size_t>(sqlite3_value_bytes(stored))) ==
         value.bytes;
}

// Its arguments are a row's address and the present value of each edited cell.
void is_as_planned(sqlite3_context* context, int /*count*/, sqlite3_value** arguments) {
  const RowEdit* const edit = bulk_rows.find(*arguments);
  const auto is_untouched = [&](const CellEdit& cell) {
    return is_stored_as(*++arguments, cell.from);
  };
  sqlite3_result_int(context,
                     edit != nullptr && std::ranges::all_of(edit->cells, is_untouched) ? 1 : 0);
}

// Its arguments are a row's address and the number of an edited cell.
void new_value(sqlite3_context* context, int /*count*/, sqlite3_value** arguments) {
  const RowEdit* const edit = bulk_rows.find(arguments[0]);
  if (edit == nullptr) return sqlite3_result_error(context, "no such edit", -1);
  const SqlValue& value = edit->cells[static_cast<std::size_t>(sqlite3_value_int(arguments[1]))].to;
  if (value.type == SqlValue::Type::text) {
    sqlite3_result_text64(context, value.bytes.data(), value.bytes.size(), SQLITE_STATIC,
                          SQLITE_UTF8);
  } else {
    sqlite3_result_blob64(context, value.bytes.data(), value.bytes.size(), SQLITE_STATIC);
  }
}

}  // namespace

Statement& BulkUpdate::statement_for(const RowEdit& edit) {
  std::vector<std::size_t> columns;
  columns.reserve(edit.cells.size());
  for (const CellEdit& cell : edit.cells) columns.push_back(cell.column);
  if (const auto known = statements_.find(columns); known != statements_.end())
    return known->second;

  // The database's own triggers and views cannot call them.
  constexpr int kFlags = SQLITE_UTF8 | SQLITE_DIRECTONLY;
  sqlite3_create_function(connection_.handle(), "paths_align_is_as_planned", -1, kFlags, nullptr,
                          is_as_planned, nullptr, nullptr);
  sqlite3_create_function(connection_.handle(), "paths_align_new_value", 2, kFlags, nullptr,
                          new_value, nullptr, nullptr);
  const std::string address = quote_name(table_.address().front());
  std::string sql = "UPDATE main." + quote_name(table_.name);
  std::string present;
  for (std::size_t cell = 0; cell < columns.size(); ++cell) {
    const std::string name = quote_name(edits_.columns[columns[cell]]);
    sql.append(cell == 0 ? " SET " : ", ").append(name).append(" = paths_align_new_value(");
    sql.append(address).append(", ").append(std::to_string(cell)).append(")");
    present.append(", ").append(name);
  }
  sql += " WHERE " + address + " BETWEEN ? AND ? AND paths_align_is_as_planned(" + address +
         present + ")";
  return statements_.try_emplace(columns, connection_, sql).first->second;
}

std::size_t BulkUpdate::run(std::span<const Item> items) {
  constexpr std::size_t kMostCells = 64;  // a function has only so many arguments
  const RowEdit& first = *items.front().edit;
  const auto is_alike = [&](const Item& item) {
    return std::ranges::equal(
        item.edit->cells, first.cells, [](const auto& cell, const auto& other) {
          return cell.column == other.column && cell.from.has_bytes() && cell.to.has_bytes();
        });
  };
  if (table_.is_virtual || table_.resolves_conflicts || connection_.encoding().unit_size != 1 ||
      first.cells.empty() || first.cells.size() > kMostCells ||
      !std::ranges::all_of(items, is_alike) ||
      std::ranges::adjacent_find(items, std::greater_equal(), &Item::address) != items.end()) {
    return 0;
  }
  bulk_rows = {items};
  try {
    statement_for(first).run(
        {SqlValue::integer(items.front().address), SqlValue::integer(items.back().address)});
  } catch (const Error& error) {
    // SQLite has taken the statement back. Row by row, the one that is at fault can be named.
    const bool is_in_transaction = sqlite3_get_autocommit(connection_.handle()) == 0;
    if (is_in_transaction && error.kind() != ProblemKind::io) return 0;
    throw;
  }
  return static_cast<std::size_t>(sqlite3_changes(connection_.handle()));
}

}  // namespace paths_align::store::sqlite
