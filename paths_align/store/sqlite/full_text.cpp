#include "store/sqlite/update.h"

#include <sqlite3.h>

#include <algorithm>
#include <map>
#include <set>

namespace paths_align::store::sqlite {
namespace {

using Names = std::set<std::string>;  // folded

// The columns whose values may change, by folded table name.
std::map<std::string, Names> changing_columns(const Schema& schema, const Edits& edits) {
  std::map<std::string, Names> changing;
  for (const TableEdits& edited : edits.tables) {
    const Table* table = schema.find(edited.name);
    if (table == nullptr) continue;
    Names& names = changing[fold_name(edited.name)];
    for (const std::string& name : edited.edited_columns) names.insert(fold_name(name));
    for (const std::string& name : table->generated) names.insert(fold_name(name));
  }
  return changing;
}

// The triggers that write to `index`, cut down to the steps that do, by folded table name.
std::map<std::string, std::vector<Trigger>> feeders_of(Connection& connection,
                                                       const TextIndex& index) {
  std::map<std::string, std::vector<Trigger>> feeders;
  // SQLite fires a table's own triggers newest first, and temporary ones oldest first.
  for (const Row& row : connection.run(
           "SELECT tbl_name, sql FROM sqlite_master WHERE type = 'trigger' ORDER BY rowid DESC")) {
    Trigger trigger = parse_trigger(row.at(1).bytes);
    std::erase_if(trigger.steps,
                  [&](const Trigger::Step& step) { return step.target != fold_name(index.name); });
    if (!trigger.steps.empty()) feeders[fold_name(row.at(0).bytes)].push_back(std::move(trigger));
  }
  return feeders;
}

// The triggers to run on an update of these columns. None if they cannot express one.
std::vector<Trigger> update_triggers(const std::vector<Trigger>& feeders, const Names& changing) {
  std::vector<Trigger> on_update;
  std::vector<Trigger> delete_then_insert;
  Names events;
  for (Trigger trigger : feeders) {
    events.insert(trigger.event);
    if (trigger.event != "update") {
      trigger.before = trigger.event == "delete";
      delete_then_insert.push_back(std::move(trigger));
    } else if (trigger.columns.empty() ||
               std::any_of(trigger.columns.begin(), trigger.columns.end(),
                           [&](const std::string& name) { return changing.contains(name); })) {
      on_update.push_back(std::move(trigger));
    }
  }
  const bool has_both = events.contains("delete") && events.contains("insert");
  return on_update.empty() && has_both ? delete_then_insert : on_update;
}

std::string temporary_trigger(const Trigger& trigger, const std::string& table,
                              std::size_t number) {
  std::string sql = "CREATE TEMP TRIGGER paths_align_" + std::to_string(number) +
                    (trigger.before ? " BEFORE UPDATE" : " AFTER UPDATE");
  if (!trigger.columns.empty()) sql += " OF " + quote_names(trigger.columns);
  sql += " ON main." + quote_name(table) + " " + trigger.condition + " BEGIN ";
  for (const Trigger::Step& step : trigger.steps) sql += step.sql;
  return sql + " END";
}

// Compiles a query of the index's text and watches what it reads, which sees through views.
bool reads_any(Connection& connection, const TextIndex& index,
               const std::map<std::string, Names>& columns) {
  struct Watch {
    const std::map<std::string, Names>& columns;
    bool seen = false;
  } watch{columns};
  const auto on_access = [](void* data, int action, const char* table, const char* column,
                            const char* /*database*/, const char* /*view*/) {
    auto& state = *static_cast<Watch*>(data);
    if (action == SQLITE_READ && table != nullptr && column != nullptr) {
      const auto found = state.columns.find(fold_name(table));
      state.seen |= found != state.columns.end() && found->second.contains(fold_name(column));
    }
    return SQLITE_OK;
  };
  const std::string sql = "SELECT " + (index.columns.empty() ? "*" : quote_names(index.columns)) +
                          " FROM main." + quote_name(index.content);
  sqlite3_stmt* statement = nullptr;
  sqlite3_set_authorizer(connection.handle(), on_access, &watch);
  const int code = sqlite3_prepare_v2(connection.handle(), sql.c_str(), -1, &statement, nullptr);
  sqlite3_finalize(statement);
  sqlite3_set_authorizer(connection.handle(), nullptr, nullptr);
  // If the text cannot be read, the attempt to rebuild will say why.
  return watch.seen || code != SQLITE_OK;
}

bool exists(Connection& connection, const std::string& name) {
  return !connection
              .run("SELECT 1 FROM sqlite_master WHERE name = ? COLLATE NOCASE",
                   {SqlValue::text(name)})
              .empty();
}

void rebuild(Connection& connection, const TextIndex& index) {
  const std::string name = quote_name(index.name);
  // A rebuild takes in every row, even those that the application keeps out of its searches.
  std::vector<Row> kept_out;
  if (const std::string sizes = index.name + "_docsize"; exists(connection, sizes)) {
    kept_out = connection.run("SELECT rowid FROM main." + name + " EXCEPT SELECT rowid FROM main." +
                              quote_name(sizes));
  }
  connection.run("INSERT INTO main." + name + "(" + name + ") VALUES ('rebuild')");
  Statement remove(connection, "DELETE FROM main." + name + " WHERE rowid = ?");
  for (const Row& rowid : kept_out) remove.run(rowid);
}

}  // namespace

ContentlessUpkeep plan_contentless_upkeep(Connection& connection, const Schema& schema,
                                          const Edits& edits) {
  ContentlessUpkeep upkeep;
  const std::map<std::string, Names> changing = changing_columns(schema, edits);
  for (const TextIndex& index : schema.indexes) {
    if (!index.content.empty()) continue;
    const std::map<std::string, std::vector<Trigger>> feeders = feeders_of(connection, index);
    bool reached = !feeders.empty();
    for (const auto& [table, triggers] : feeders) {
      const auto columns = changing.find(table);
      if (columns == changing.end()) continue;
      const std::vector<Trigger> chosen = update_triggers(triggers, columns->second);
      if (chosen.empty()) reached = false;
      for (const Trigger& trigger : chosen) {
        upkeep.triggers.push_back(temporary_trigger(trigger, table, upkeep.triggers.size()));
      }
    }
    if (!reached) upkeep.unreachable.push_back(index.name);
  }
  return upkeep;
}

void rebuild_external_indexes(Connection& connection, const Schema& schema, const Edits& edits) {
  const std::map<std::string, Names> changing = changing_columns(schema, edits);
  for (const TextIndex& index : schema.indexes) {
    if (!index.content.empty() && exists(connection, index.content) &&
        reads_any(connection, index, changing)) {
      rebuild(connection, index);
    }
  }
}

}  // namespace paths_align::store::sqlite
