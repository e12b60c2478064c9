#include "store/sqlite/database.h"

#include <algorithm>
#include <utility>

#include "store/sqlite/blobs.h"
#include "store/sqlite/full_text.h"
#include "store/sqlite/open.h"
#include "store/sqlite/spool.h"
#include "store/sqlite/taken_cells.h"
#include "store/sqlite/update.h"

namespace paths_align::store::sqlite {
namespace {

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

Outcome write_record(Connection& connection, const Request& request, const KeptRows& kept,
                     RecordOutput output) {
  const Schema schema = read_schema(connection);
  RecordWriter writer({schema_version(connection), request.policy.keep_existing_rows},
                      std::move(output));
  Outcome outcome = plan_rows(connection, schema, request, kept, writer);
  if (writer.edits().tables.empty()) return outcome;
  for (const std::string& index :
       plan_contentless_upkeep(connection, schema, writer.edits()).unreachable) {
    outcome.warnings.push_back(
        {ProblemKind::database,
         "the contentless full-text index " + index +
             " has no triggers that could update it. If it covers the changed "
             "text, have the database's application build it again"});
  }
  return outcome;
}

Updated rehearse(Connection& original, const Record& record, std::vector<Change>* changes) {
  Connection copy = open_copy(original);
  return update(copy, record, schema_version(original) == record.edits().schema_version, changes);
}

// Only SQLite can tell which rows clash, since an index may be partial or on an expression.
KeptRows rehearse_plan(Connection& original, Spool& spool) {
  const Record record([&](std::uint64_t offset, char* buffer,
                          std::size_t size) { return spool.read(offset, buffer, size); },
                      Direction::forward);
  Updated updated = rehearse(original, record, nullptr);
  KeptRows kept;
  for (std::size_t table = 0; table < updated.clashing.size(); ++table) {
    std::vector<bool>& rows = updated.clashing[table];
    if (std::find(rows.begin(), rows.end(), true) == rows.end()) continue;
    kept[record.edits().tables[table].name] = std::move(rows);
  }
  return kept;
}

// A project's database that refuses the new path is only a leftover, if that is known before the
// commit. A rehearsal copies the database, so a large one is left to fail there.
bool is_worth_rehearsing(Connection& connection, const Request& request) {
  const auto number = [&](const char* pragma) { return connection.run(pragma).at(0).at(0).number; };
  return !request.policy.is_history &&
         number("PRAGMA main.page_count") * number("PRAGMA main.page_size") <= 16 << 20;
}

}  // namespace

Outcome plan(const std::string& path, const Request& request, Sink& sink) {
  const bool is_preview = !sink.wants_content();
  Connection connection = open_for_planning(path, is_preview);
  KeptRows kept;
  if (is_preview || request.policy.keep_existing_rows || is_worth_rehearsing(connection, request)) {
    Spool spool;
    Outcome outcome =
        write_record(connection, request, {}, [&](std::string_view piece) { spool.append(piece); });
    if (outcome.replacements == 0) return outcome;
    kept = rehearse_plan(connection, spool);
    if (is_preview && kept.empty()) return outcome;
  }
  return write_record(connection, request, kept, [&](std::string_view piece) {
    if (!is_preview) sink.record_edits(piece);
  });
}

Applied apply(const std::string& path, const RecordSource& source, Direction direction,
              bool dry_run, std::vector<Change>* changes) {
  const Record record(source, direction);
  if (record.edits().tables.empty()) return {};
  Connection connection = dry_run ? open_for_reading(path) : open_for_writing(path);
  if (dry_run) return rehearse(connection, record, changes).applied;
  const bool same_schema = schema_version(connection) == record.edits().schema_version;
  const Applied applied = update(connection, record, same_schema, changes).applied;
  connection.run("COMMIT");
  return applied;
}

void visit_paths(const std::string& path, const Policy& policy, json::Rewriter& rewriter,
                 const PathVisitor& visit) {
  Connection connection = open_for_reading(path);
  for (const Table& table : read_schema(connection).tables) {
    TakenCells taken(policy.take, table);
    if (!taken.takes_any()) continue;
    Statement scan(connection,
                   "SELECT " + quote_names(table.columns) + " FROM main." + quote_name(table.name));
    for (Row row; scan.next(row);) {
      taken.enter(row);
      for (std::size_t column = 0; column < row.size(); ++column) {
        const Value& value = row[column];
        const bool is_text =
            value.type == Value::Type::text ||
            (value.type == Value::Type::blob && policy.blobs && is_text_blob(value.bytes));
        const auto take = is_text ? taken.within(column) : std::nullopt;
        if (take) rewriter.visit_paths_in_text(value.bytes, visit, *take);
      }
    }
  }
}

}  // namespace paths_align::store::sqlite
