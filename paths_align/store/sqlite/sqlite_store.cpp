#include "store/sqlite/sqlite_store.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "store/sqlite/connection.h"
#include "store/sqlite/planner.h"
#include "store/sqlite/taken_cells.h"
#include "store/sqlite/update.h"

namespace paths_align::store {
namespace sqlite {
namespace {

// Holds the record that a rehearsal applies. It is a scratch database, so that a long record
// overflows into the temporary folder instead of filling memory.
class Spool {
 public:
  void append(std::string_view piece) {
    if (!scratch_) {
      scratch_ = open_scratch();
      scratch_->run("CREATE TABLE pieces(start INTEGER PRIMARY KEY, bytes)");
    }
    scratch_->run("INSERT INTO pieces VALUES (?, ?)",
                  {SqlValue::integer(size_), SqlValue::blob(std::string(piece))});
    size_ += static_cast<std::int64_t>(piece.size());
  }

  // A RecordSource.
  std::size_t read(std::uint64_t offset, char* buffer, std::size_t size) {
    const auto start = static_cast<std::int64_t>(offset);
    if (!scratch_ || start >= size_) return 0;
    const std::vector<Row> rows = scratch_->run(
        "SELECT start, bytes FROM pieces WHERE start <= ? ORDER BY start DESC LIMIT 1",
        {SqlValue::integer(start)});
    const Row& piece = rows.at(0);
    return piece.at(1).bytes.copy(buffer, size,
                                  static_cast<std::size_t>(start - piece.at(0).number));
  }

 private:
  std::optional<Connection> scratch_;
  std::int64_t size_ = 0;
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

// The rewriter sees one value at a time, and is told with each what to take in it.
Policy policy_for_values(Policy policy) {
  policy.take.clear();
  return policy;
}

class SqliteStore final : public Store {
 public:
  SqliteStore(const Policy& policy, std::vector<RowRule> row_rules)
      : policy_(policy), row_rules_(std::move(row_rules)) {
    rewriters_.emplace_back(policy_for_values(policy));
  }

  std::optional<Fault> list_paths(Input& input, const PathVisitor& visit) override {
    input.close();
    Connection connection = open_for_reading(input.path());
    for (const Table& table : read_schema(connection).tables) {
      TakenCells taken(policy_.take, table);
      if (!taken.takes_any()) continue;
      Statement scan(connection, "SELECT " + quote_names(table.columns) + " FROM main." +
                                     quote_name(table.name));
      for (Row row; scan.next(row);) {
        taken.enter(row);
        for (std::size_t column = 0; column < row.size(); ++column) {
          const SqlValue& value = row[column];
          const bool is_text =
              value.type == SqlValue::Type::text ||
              (value.type == SqlValue::Type::blob && policy_.blobs && is_text_blob(value.bytes));
          const auto take = is_text ? taken.within(column) : std::nullopt;
          if (take) rewriters_[0].visit_paths_in_text(value.bytes, visit, *take);
        }
      }
    }
    return std::nullopt;
  }

  // A preview creates, locks and touches nothing beside the database, and throws what apply()
  // would.
  Outcome plan(Input& input, const match::Matcher& rules, Sink& sink) override {
    input.close();
    // Only one thread at a time can scan or record, which is half of the work.
    const bool is_large = input.status().size > 16 * kBatchBytes;
    const unsigned threads =
        is_large && row_rules_.empty() ? 1 + std::min(input.spare_threads(), 3U) : 1;
    while (rewriters_.size() < threads) rewriters_.emplace_back(policy_for_values(policy_));
    const Request request{policy_, rules, row_rules_, rewriters_, threads};
    const bool is_preview = !sink.wants_content();
    Connection connection = open_for_planning(input.path(), is_preview);
    KeptRows kept;
    if (is_preview || request.policy.keep_existing_rows ||
        is_worth_rehearsing(connection, request)) {
      Spool spool;
      Outcome outcome = write_record(connection, request, {},
                                     [&](std::string_view piece) { spool.append(piece); });
      if (outcome.replacements == 0) return outcome;
      kept = rehearse_plan(connection, spool);
      if (is_preview && kept.empty()) return outcome;
    }
    return write_record(connection, request, kept, [&](std::string_view piece) {
      if (!is_preview) sink.record_edits(piece);
    });
  }

 private:
  Policy policy_;
  std::vector<RowRule> row_rules_;
  std::deque<json::Rewriter> rewriters_;
};

}  // namespace

Applied apply(const std::string& path, const RecordSource& source, Direction direction,
              bool dry_run, std::vector<Change>* changes, bool has_spare_thread) {
  const Record record(source, direction, has_spare_thread);
  if (record.edits().tables.empty()) return {};
  Connection connection = dry_run ? open_for_reading(path) : open_for_writing(path);
  if (dry_run) return rehearse(connection, record, changes).applied;
  const bool same_schema = schema_version(connection) == record.edits().schema_version;
  const Applied applied = update(connection, record, same_schema, changes).applied;
  connection.run("COMMIT");
  return applied;
}

bool claims(Input& input) { return input.head().starts_with(kHeader); }

std::unique_ptr<Store> make_store(const Policy& policy) {
  return make_store_with_rules(policy, {});
}

std::unique_ptr<Store> make_store_with_rules(const Policy& policy, std::vector<RowRule> rules) {
  return std::make_unique<SqliteStore>(policy, std::move(rules));
}

}  // namespace sqlite

Applied edit_in_place(const std::string& path, os::File& record, Direction direction, bool dry_run,
                      std::vector<Change>* changes, bool has_spare_thread) {
  const auto read = [&](std::uint64_t offset, char* buffer, std::size_t size) {
    return record.read(offset, buffer, size);
  };
  return sqlite::apply(path, read, direction, dry_run, changes, has_spare_thread);
}

}  // namespace paths_align::store
