#include "store/sqlite/foreign_keys.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace paths_align::store::sqlite {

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
      throw Error(ProblemKind::database,
                  "a row of " + row.at(0).bytes + " would lose its parent in " + row.at(2).bytes +
                      " (a foreign key). Make both spell the path alike, or delete "
                      "that row, then run again");
    }
    before.erase(known);
  }
}

}  // namespace paths_align::store::sqlite
