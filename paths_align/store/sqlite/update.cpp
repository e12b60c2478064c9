#include "store/sqlite/update.h"

#include <sqlite3.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "store/sqlite/full_text.h"
#include "store/sqlite/locate.h"
#include "store/sqlite/schema.h"

namespace paths_align::store::sqlite {
namespace {

class TableWriter {
 public:
  TableWriter(Connection& connection, const Table& table, const TableEdits& edits)
      : connection_(connection), table_(table), edits_(edits) {}

  // SQLite checks uniqueness row by row, so a row may have to wait for another to make way.
  void write_all(std::vector<FoundRow> rows) {
    while (!rows.empty()) {
      std::vector<FoundRow> waiting;
      std::optional<Error> clash;
      for (FoundRow& row : rows) {
        try {
          write(row, "");
        } catch (const Error& error) {
          if (error.kind() != "key_conflict") throw;
          if (!clash) clash = error;
          waiting.push_back(std::move(row));
        }
      }
      if (clash && waiting.size() == rows.size()) return write_cycles(waiting, *clash);
      rows.assign(waiting.rbegin(), waiting.rend());
    }
  }

 private:
  // Rows that wait for each other all step aside first. What still clashes then is a real clash.
  void write_cycles(std::vector<FoundRow>& rows, const Error& clash) {
    connection_.run("PRAGMA ignore_check_constraints = ON");
    try {
      std::size_t number = 0;
      for (FoundRow& row : rows) write(row, "\x01paths_align " + std::to_string(++number) + " ");
    } catch (const Error& error) {
      if (error.kind() == "io") throw;
      throw Error(clash);
    }
    connection_.run("PRAGMA ignore_check_constraints = OFF");
    for (FoundRow& row : rows) write(row, "");
  }

  void write(FoundRow& row, const std::string& prefix) {
    // OR ABORT overrides a table's ON CONFLICT REPLACE, which would delete the other row. It is
    // not the rule because it would also override the steps of a trigger.
    std::string sql = table_.resolves_conflicts ? "UPDATE OR ABORT main." : "UPDATE main.";
    sql += quote_name(table_.name);
    Row parameters;
    Row new_address = row.address;
    for (const CellEdit* cell : row.pending) {
      sql += (parameters.empty() ? " SET " : ", ") + quote_name(edits_.columns[cell->column]);
      sql += " = ?";
      parameters.push_back(Value::text(prefix + cell->to));
      set_key_column(edits_, cell->column, parameters.back().bytes, new_address);
    }
    sql += table_.where();
    parameters.insert(parameters.end(), row.address.begin(), row.address.end());
    try {
      statements_.try_emplace(sql, connection_, sql).first->second.run(parameters);
      if (sqlite3_changes(connection_.handle()) != 1) {
        throw Error("database", "the row cannot be updated. Run `PRAGMA integrity_check` on it");
      }
    } catch (const Error& error) {
      const std::string& column = edits_.columns[row.pending.front()->column];
      throw Error(error.kind(), place_of(table_.name, column, row.address) + ": " + error.what());
    }
    row.address = std::move(new_address);
  }

  Connection& connection_;
  const Table& table_;
  const TableEdits& edits_;
  std::map<std::string, Statement> statements_;
};

// The table as the edits address it. Nothing if it is gone, or no longer has their shape.
std::optional<Table> table_for(const Schema& schema, const TableEdits& edits) {
  const Table* found = schema.find(edits.name);
  if (found == nullptr || !found->obstacle.empty()) return std::nullopt;
  Table table = *found;
  if (edits.key.empty()) table.key.clear();
  const std::set<std::string> columns(table.columns.begin(), table.columns.end());
  const bool has_columns = std::all_of(edits.columns.begin(), edits.columns.end(),
                                       [&](const auto& name) { return columns.contains(name); });
  if (!has_columns || table.key != edits.key || table.address().empty()) return std::nullopt;
  return table;
}

// The rows with no parent, as (table, rowid, parent, key number), around the edited tables.
std::multiset<Row> orphans(Connection& connection, const Schema& schema, const Edits& edits) {
  std::set<std::string> edited;
  for (const TableEdits& table : edits.tables) edited.insert(fold_name(table.name));
  std::multiset<Row> rows;
  for (const Table& table : schema.tables) {
    const std::vector<Row> keys = connection.pragma("foreign_key_list", table.name);
    if (std::none_of(keys.begin(), keys.end(), [&](const Row& key) {
          return edited.contains(fold_name(table.name)) ||
                 edited.contains(fold_name(key.at(2).bytes));
        })) {
      continue;
    }
    try {
      for (Row& row : connection.pragma("foreign_key_check", table.name)) {
        rows.insert(std::move(row));
      }
    } catch (const Unsupported&) {
      continue;  // a key that SQLite cannot check, such as one whose parent column is not unique
    }
  }
  return rows;
}

void refuse_new_orphans(std::multiset<Row> before, const std::multiset<Row>& after) {
  for (const Row& row : after) {
    const auto known = before.find(row);
    if (known == before.end()) {
      throw Error("database", "a row of " + row.at(0).bytes + " would lose its parent in " +
                                  row.at(2).bytes +
                                  " (a foreign key). Make both spell the path alike, or delete "
                                  "that row, then run again");
    }
    before.erase(known);
  }
}

std::string describe(const Value& value) {
  if (value.type == Value::Type::text) return value.bytes;
  if (value.type == Value::Type::integer) return std::to_string(value.number);
  if (value.type == Value::Type::real) return std::to_string(std::bit_cast<double>(value.number));
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string hex;
  for (const char c : value.bytes) hex += {kDigits[(c >> 4) & 15], kDigits[c & 15]};
  return "x'" + hex + "'";
}

}  // namespace

Applied update(Connection& connection, const Edits& edits, bool same_schema) {
  const Schema schema = read_schema(connection);
  const std::multiset<Row> orphans_before = orphans(connection, schema, edits);
  for (const std::string& sql : plan_contentless_upkeep(connection, schema, edits).triggers) {
    connection.run(sql);
  }
  Applied applied;
  for (const TableEdits& edited : edits.tables) {
    const std::optional<Table> table = table_for(schema, edited);
    std::vector<std::optional<FoundRow>> found(edited.rows.size());
    if (table) found = locate(connection, *table, edited, same_schema);
    std::vector<FoundRow> to_write;
    for (std::size_t at = 0; at < found.size(); ++at) {
      std::optional<FoundRow>& row = found[at];
      applied.left += row ? row->foreign : edited.rows[at].cells.size();
      if (!row || row->pending.empty()) continue;
      applied.changed += row->pending.size();
      to_write.push_back(std::move(*row));
    }
    if (table) TableWriter(connection, *table, edited).write_all(std::move(to_write));
  }
  if (applied.changed != 0) {
    rebuild_external_indexes(connection, schema, edits);
    refuse_new_orphans(orphans_before, orphans(connection, schema, edits));
  }
  return applied;
}

std::string place_of(const std::string& table, const std::string& column,
                     std::span<const Value> address) {
  std::string place = table + "/" + column;
  char separator = '/';
  for (const Value& value : address) {
    place += separator + describe(value);
    separator = ',';
  }
  return place;
}

}  // namespace paths_align::store::sqlite
