#include "store/sqlite/update.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "store/sqlite/connection.h"
#include "store/sqlite/edits.h"
#include "store/sqlite/schema.h"
#include "store/sqlite/table_writer.h"
#include "support/lists.h"

namespace paths_align::store::sqlite {
namespace {

// Foreign keys are off during an update, so that no ON UPDATE action runs. They are checked here.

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

// Throws if a row is an orphan `after` the update that was none `before`.
void refuse_new_orphans(std::multiset<Row> before, const std::multiset<Row>& after) {
  for (const Row& row : after) {
    const auto known = before.find(row);
    if (known == before.end()) {
      throw Error(ProblemKind::database,
                  "a row of " + row.at(0).bytes + " would lose its parent in " + row.at(2).bytes +
                      " (a foreign key). Make both spell the path alike, or delete "
                      "that row, then run again");
    }
    before.erase(known);
  }
}

// The table as the edits address it. Nothing if it is gone, or no longer has their shape.
std::optional<Table> table_for(const Schema& schema, const TableEdits& edits) {
  const Table* found = schema.find(edits.name);
  if (found == nullptr || !found->obstacle.empty()) return std::nullopt;
  Table table = *found;
  if (edits.key.empty()) table.key.clear();
  const bool has_columns = std::ranges::all_of(
      edits.columns, [&](const auto& name) { return has_item(table.columns, name); });
  if (!has_columns || table.key != edits.key || table.address().empty()) return std::nullopt;
  return table;
}

// Passes over the record: one to find the rows, one to write them, and more only for rows that
// clash. SQLite checks uniqueness row by row, so a row may have to wait for another to make way.
class Updater {
 public:
  Updater(Connection& connection, const Schema& schema, const Record& record, bool same_schema,
          std::vector<Change>* changes)
      : connection_(connection), record_(record) {
    for (const TableEdits& edits : record.edits().tables) {
      std::unique_ptr<TableWriter>& writer = writers_.emplace_back();
      if (std::optional<Table> table = table_for(schema, edits)) {
        writer = std::make_unique<TableWriter>(connection, std::move(*table), edits, same_schema,
                                               result_.applied, changes);
      }
      result_.clashing.emplace_back(edits.row_count, writer != nullptr);
    }
  }

  Updated run() && {
    locate();
    // Longer chains of rows that wait for each other are quicker to treat as cycles.
    constexpr int kMostPasses = 8;
    const bool keeps = record_.edits().keep_existing_rows;
    for (int pass = 1; write_waiting(pass == 1) && clash_ && (keeps || pass < kMostPasses);) ++pass;
    if (clash_) keeps ? for_each_waiting(&TableWriter::leave) : write_cycles(*clash_);
    return std::move(result_);
  }

 private:
  void locate() {
    const auto is_simple = [](const auto& one) { return one && one->locator().trusts_addresses(); };
    if (std::ranges::all_of(writers_, is_simple)) return;
    record_.for_each_row([&](std::size_t table, std::size_t row, const RowEdit& edit) {
      if (writers_[table]) {
        writers_[table]->locator().examine(row, edit);
      } else {
        result_.applied.left += edit.cells.size();
      }
    });
    for (const std::unique_ptr<TableWriter>& writer : writers_) {
      if (writer) writer->locator().conclude();
    }
  }

  // Returns whether any row was done with.
  bool write_waiting(bool is_first_pass) {
    bool has_progressed = false;
    clash_.reset();
    record_.for_each_batch([&](std::size_t table, std::size_t row, std::span<const RowEdit> edits) {
      const bool are_written =
          is_first_pass && writers_[table] && writers_[table]->write_all(row, edits);
      for (const RowEdit& edit : edits) {
        if (result_.clashing[table][row] &&
            (are_written || write_unless_clashing(table, row, edit))) {
          result_.clashing[table][row] = false;
          has_progressed = true;
        }
        ++row;
      }
    });
    return has_progressed;
  }

  bool write_unless_clashing(std::size_t table, std::size_t row, const RowEdit& edit) try {
    writers_[table]->write(row, edit);
    return true;
  } catch (const Error& error) {
    if (error.kind() != ProblemKind::key_conflict) throw;
    if (!clash_) clash_ = error;
    return false;
  }

  // Rows that wait for each other all step aside first. What still clashes then is a real clash.
  void write_cycles(const Error& clash) {
    connection_.run("PRAGMA ignore_check_constraints = ON");
    try {
      for_each_waiting(&TableWriter::step_aside);
    } catch (const Error& error) {
      if (error.kind() == ProblemKind::io) throw;
      throw Error(clash);
    }
    connection_.run("PRAGMA ignore_check_constraints = OFF");
    for_each_waiting(&TableWriter::step_back);
    result_.clashing.clear();
  }

  void for_each_waiting(void (TableWriter::*step)(std::size_t, const RowEdit&)) {
    record_.for_each_row([&](std::size_t table, std::size_t row, const RowEdit& edit) {
      if (result_.clashing[table][row]) (*writers_[table].*step)(row, edit);
    });
  }

  Connection& connection_;
  const Record& record_;
  Updated result_;  // a row counts as clashing until it is done with
  std::vector<std::unique_ptr<TableWriter>> writers_;  // null for a table that is gone
  std::optional<Error> clash_;                         // the first of the latest pass
};

}  // namespace

Updated update(Connection& connection, const Record& record, bool same_schema,
               std::vector<Change>* changes) {
  const Edits& edits = record.edits();
  const Schema schema = read_schema(connection);
  const std::multiset<Row> orphans_before = orphans(connection, schema, edits);
  for (const std::string& sql : plan_contentless_upkeep(connection, schema, edits).triggers) {
    connection.run(sql);
  }
  Updated updated = Updater(connection, schema, record, same_schema, changes).run();
  if (updated.applied.changed != 0) {
    rebuild_external_indexes(connection, schema, edits);
    refuse_new_orphans(orphans_before, orphans(connection, schema, edits));
  }
  return updated;
}

}  // namespace paths_align::store::sqlite
