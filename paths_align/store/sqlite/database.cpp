#include "store/sqlite/database.h"

#include <span>

#include "store/sqlite/edits.h"
#include "store/sqlite/full_text.h"
#include "store/sqlite/open.h"
#include "store/sqlite/schema.h"
#include "store/sqlite/update.h"

namespace paths_align::store::sqlite {
namespace {

// Outside WITHOUT ROWID and STRICT tables a primary key may be NULL, and then picks out no row.
bool has_null_key(Connection& connection, const Table& table) {
  std::string sql = "SELECT 1 FROM main." + quote_name(table.name) + " WHERE 0";
  for (const std::string& column : table.key) sql += " OR " + quote_name(column) + " IS NULL";
  return !connection.run(sql + " LIMIT 1").empty();
}

void add_outcome(Outcome& total, Outcome part, const std::string& place) {
  total.replacements += part.replacements;
  total.near_misses += part.near_misses;
  for (const Fault& fault : part.problems) {
    total.problems.push_back({fault.kind, place + ": " + fault.message});
  }
  for (const Fault& fault : part.warnings) {
    total.warnings.push_back({fault.kind, place + ": " + fault.message});
  }
  for (Change& change : part.changes) {
    change.pointer = place;
    total.changes.push_back(std::move(change));
  }
}

class Planner {
 public:
  Planner(json::Rewriter& rewriter, const match::Matcher& matcher)
      : rewriter_(rewriter), matcher_(matcher) {}

  void add_table(Connection& connection, Table table) {
    if (has_null_key(connection, table)) table.key.clear();
    const std::size_t address_size = table.address().size();
    if (address_size == 0) {
      table.obstacle = "it has no primary key, and its columns hide every name of the rowid";
    }
    TableEdits edited{table.name, table.key, table.columns};
    Statement scan(connection, table.select(table.columns));
    for (Row row; scan.next(row);) {
      const std::span<Value> all(row);
      if (!add_row(table, all.first(address_size), all.subspan(address_size), edited)) return;
    }
    if (!edited.rows.empty()) edits.tables.push_back(std::move(edited));
  }

  Edits edits;
  Outcome outcome;

 private:
  // False if the table turns out to need an edit that it must not get.
  bool add_row(const Table& table, std::span<const Value> address, std::span<Value> values,
               TableEdits& edited) {
    RowEdit edit;
    for (std::size_t column = 0; column < values.size(); ++column) {
      const Value& value = values[column];
      if (value.type != Value::Type::text) continue;
      new_text_.clear();
      Outcome part = rewriter_.rewrite_text(value.bytes, matcher_, &new_text_);
      if (part.replacements + part.near_misses + part.problems.size() + part.warnings.size() == 0) {
        continue;
      }
      if (part.replacements != 0 && !table.obstacle.empty()) {
        outcome.problems.push_back(
            {"database", "table " + table.name + " has old paths and was left: " + table.obstacle +
                             ". Change them with the database's application"});
        return false;
      }
      if (part.replacements != 0 && new_text_ != value.bytes) {
        edit.cells.push_back({column, value.bytes, new_text_});
      }
      add_outcome(outcome, std::move(part), place_of(table.name, table.columns[column], address));
    }
    if (edit.cells.empty()) return true;
    edit.address.assign(address.begin(), address.end());
    edit.from_digest = digest(values);
    for (const CellEdit& cell : edit.cells) values[cell.column].bytes = cell.to;
    edit.to_digest = digest(values);
    edited.rows.push_back(std::move(edit));
    return true;
  }

  json::Rewriter& rewriter_;
  const match::Matcher& matcher_;
  std::string new_text_;
};

// Even a real run only reads at first: a writer would checkpoint a database with nothing to heal.
Connection open_for_planning(const std::string& path, bool dry_run) {
  try {
    return open_for_reading(path);
  } catch (const Interrupted&) {
    if (dry_run) throw;
  }
  open_for_writing(path);  // rolls the interrupted write back
  return open_for_reading(path);
}

Applied rehearse(Connection& original, const Edits& edits) {
  Connection copy = open_copy(original);
  return update(copy, edits, schema_version(original) == edits.schema_version);
}

}  // namespace

Plan plan(const std::string& path, json::Rewriter& rewriter, const match::Matcher& matcher,
          bool dry_run) {
  Connection connection = open_for_planning(path, dry_run);
  const Schema schema = read_schema(connection);
  Planner planner(rewriter, matcher);
  planner.edits.schema_version = schema_version(connection);
  for (const Table& table : schema.tables) planner.add_table(connection, table);
  if (!planner.edits.tables.empty()) {
    for (const std::string& index :
         plan_contentless_upkeep(connection, schema, planner.edits).unreachable) {
      planner.outcome.warnings.push_back(
          {"database", "the contentless full-text index " + index +
                           " has no triggers that could update it. If it covers the changed "
                           "text, have the database's application build it again"});
    }
    if (dry_run) rehearse(connection, planner.edits);
  }
  return {std::move(planner.outcome), encode(planner.edits)};
}

Applied apply(const std::string& path, std::string_view edits, Direction direction, bool dry_run) {
  Edits decoded = decode(edits);
  if (decoded.tables.empty()) return {};
  if (direction == Direction::backward) decoded.reverse();
  Connection connection = dry_run ? open_for_reading(path) : open_for_writing(path);
  if (dry_run) return rehearse(connection, decoded);
  const Applied applied =
      update(connection, decoded, schema_version(connection) == decoded.schema_version);
  connection.run("COMMIT");
  return applied;
}

void visit_paths(const std::string& path, json::Rewriter& rewriter,
                 const json::StringVisitor& visit) {
  Connection connection = open_for_reading(path);
  for (const Table& table : read_schema(connection).tables) {
    Statement scan(connection,
                   "SELECT " + quote_names(table.columns) + " FROM main." + quote_name(table.name));
    for (Row row; scan.next(row);) {
      for (const Value& value : row) {
        if (value.type == Value::Type::text) rewriter.visit_paths_in_text(value.bytes, visit);
      }
    }
  }
}

}  // namespace paths_align::store::sqlite
