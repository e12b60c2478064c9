#include "store/sqlite/schema.h"

#include <algorithm>
#include <map>
#include <set>

namespace paths_align::store::sqlite {
namespace {

// For each module that stores what it is given, the endings of the tables in which it does.
std::vector<std::string> shadow_endings(const std::string& module) {
  if (module == "fts3" || module == "fts4") {
    return {"_content", "_segments", "_segdir", "_docsize", "_stat"};
  }
  if (module == "fts5") return {"_content", "_data", "_idx", "_docsize", "_config"};
  if (module == "rtree" || module == "rtree_i32" || module == "geopoly") {
    return {"_node", "_rowid", "_parent"};
  }
  return {};
}

// An INTEGER PRIMARY KEY has no index. Any other key is unique under its index's collations,
// which need not be those of its columns.
void read_key_index(Connection& connection, Table& table) {
  table.collations.resize(table.key.size());
  for (const Row& index : connection.pragma("index_list", table.name)) {
    if (index.at(3).bytes != "pk") continue;
    table.key.clear();
    table.collations.clear();
    for (const Row& column : connection.pragma("index_xinfo", index.at(1).bytes)) {
      if (column.at(5).number == 0) continue;
      table.key.push_back(column.at(2).bytes);
      table.collations.push_back(column.at(4).bytes);
    }
  }
}

Table read_table(Connection& connection, const std::string& name, bool is_virtual) {
  Table table{.name = name, .is_virtual = is_virtual};
  std::set<std::string> taken;
  for (const Row& column : connection.pragma("table_xinfo", name)) {
    const std::string& column_name = column.at(1).bytes;
    const std::int64_t hidden = column.at(6).number;  // 1 in a virtual table, more if generated
    taken.insert(fold_name(column_name));
    if (hidden == 0) table.columns.push_back(column_name);
    if (hidden > 1) table.generated.push_back(column_name);
    if (column.at(5).number != 0 && !is_virtual) table.key.push_back(column_name);
  }
  for (const char* alias : {"oid", "_rowid_", "rowid"}) {
    if (!taken.contains(alias)) table.rowid = alias;
  }
  read_key_index(connection, table);
  return table;
}

// The tables that virtual tables keep for themselves, by folded name.
struct Shadows {
  std::set<std::string> reached;               // through their virtual table, so passed over
  std::map<std::string, std::string> blocked;  // to the virtual table that cannot be opened
  std::map<std::string, std::string> guessed;  // the same for a prefix, if the module is unknown

  std::string owner_of(const std::string& name) const {
    if (const auto found = blocked.find(name); found != blocked.end()) return found->second;
    for (const auto& [prefix, owner] : guessed) {
      if (name.starts_with(prefix)) return owner;
    }
    return {};
  }
};

void add_virtual_table(Connection& connection, const std::string& name, const std::string& sql,
                       Schema& schema, Shadows& shadows) {
  const ModuleCall call = parse_module_call(sql);
  const std::string owner = name + " (" + call.module + ")";
  const std::vector<std::string> endings = shadow_endings(call.module);
  if (endings.empty()) {
    const bool stores_nothing = call.module == "fts5vocab" || call.module == "fts4aux" ||
                                call.module == "fts3tokenize" || call.module == "dbstat";
    if (!stores_nothing) shadows.guessed[fold_name(name) + "_"] = owner;
    return;
  }
  const auto content = call.options.find("content");
  if (content != call.options.end() && (call.module == "fts4" || call.module == "fts5")) {
    schema.indexes.push_back({name, content->second, call.columns});
    for (const std::string& ending : endings) {
      // The application's own table may have the name that this index has no use for.
      if (ending != "_content") shadows.reached.insert(fold_name(name) + ending);
    }
    return;
  }
  try {
    Table table = read_table(connection, name, true);
    connection.run(table.select(table.columns) + " LIMIT 1");
    schema.tables.push_back(std::move(table));
    for (const std::string& ending : endings) shadows.reached.insert(fold_name(name) + ending);
  } catch (const Unsupported&) {
    for (const std::string& ending : endings) shadows.blocked[fold_name(name) + ending] = owner;
  }
}

}  // namespace

std::vector<std::string> Table::address() const {
  return key.empty() && !rowid.empty() ? std::vector{rowid} : key;
}

std::string Table::where() const {
  const std::vector<std::string> names = address();
  std::string sql;
  for (std::size_t at = 0; at < names.size(); ++at) {
    sql += (at == 0 ? " WHERE " : " AND ") + quote_name(names[at]) + " = ?";
    if (!key.empty() && !collations[at].empty()) sql += " COLLATE " + quote_name(collations[at]);
  }
  return sql;
}

std::string Table::select(const std::vector<std::string>& selected) const {
  std::vector<std::string> names = address();
  names.insert(names.end(), selected.begin(), selected.end());
  return "SELECT " + quote_names(names) + " FROM main." + quote_name(name);
}

const Table* Schema::find(const std::string& name) const {
  const auto found = std::ranges::find(tables, name, &Table::name);
  return found == tables.end() ? nullptr : &*found;
}

std::int64_t schema_version(Connection& connection) {
  return connection.run("PRAGMA main.schema_version").at(0).at(0).number;
}

Schema read_schema(Connection& connection) {
  Schema schema;
  Shadows shadows;
  // Virtual tables have no page, and come first: they decide what the other tables are.
  for (const Row& row : connection.run("SELECT name, sql, ifnull(rootpage, 0) <> 0 AS paged FROM "
                                       "sqlite_master WHERE type = 'table' ORDER BY paged, name")) {
    const std::string& name = row.at(0).bytes;
    const std::string& sql = row.at(1).bytes;
    const std::string folded = fold_name(name);
    if (row.at(2).number == 0) {
      add_virtual_table(connection, name, sql, schema, shadows);
    } else if (!folded.starts_with("sqlite_") && !shadows.reached.contains(folded)) {
      Table table = read_table(connection, name, false);
      table.resolves_conflicts = has_keyword(sql, "conflict");
      if (const std::string owner = shadows.owner_of(folded); !owner.empty()) {
        table.obstacle = "it is part of the virtual table " + owner + ", which needs an extension";
      }
      schema.tables.push_back(std::move(table));
    }
  }
  return schema;
}

}  // namespace paths_align::store::sqlite
