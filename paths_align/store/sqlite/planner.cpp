#include "store/sqlite/planner.h"

#include <algorithm>
#include <cstddef>
#include <span>
#include <utility>
#include <vector>

#include "store/sqlite/taken_cells.h"
#include "support/lists.h"
#include "support/pipeline.h"
#include "support/text.h"

namespace paths_align::store::sqlite {
namespace {

[[noreturn]] void reject_shape(const std::string& missing) {
  throw Error(ProblemKind::database,
              "it has no " + missing +
                  ", so it may be from another version of its application. Update "
                  "paths_align, or change the paths with that application");
}

// Works out the edit of one row of a table after another.
class RowPlanner {
 public:
  // Throws if a rule names a column that the table lacks.
  RowPlanner(const Table& table, const Request& request, json::Rewriter& rewriter,
             UnwrittenBlobs& blobs)
      : table_(table),
        request_(request),
        rewriter_(rewriter),
        blobs_(blobs),
        taken_(request.policy.take, table) {
    for (const RowRule& rule : request.row_rules) {
      if (!equal_ignoring_case(rule.table, table.name)) continue;
      rules_.push_back({&rule});
      for (const std::string& name : rule.columns) {
        const auto found = std::find_if(
            table.columns.begin(), table.columns.end(),
            [&](const std::string& column) { return equal_ignoring_case(column, name); });
        if (found == table.columns.end()) reject_shape("column " + table.name + "/" + name);
        rules_.back().columns.push_back(static_cast<std::size_t>(found - table.columns.begin()));
      }
    }
  }

  bool has_work() const { return taken_.takes_any() || !rules_.empty(); }

  // Fills the address and the cells of `edit`. `values` are those of Table::columns.
  void plan(std::span<const SqlValue> address, std::span<const SqlValue> values, RowEdit& edit,
            Outcome& outcome) {
    outcome = {};
    edit.cells.clear();
    edit.address.assign(address.begin(), address.end());
    for (const BoundRule& rule : rules_) follow(rule, values, edit, outcome);
    taken_.enter(values);
    for (std::size_t column = 0; column < values.size(); ++column) {
      if (!values[column].has_bytes() || has_item(edit.cells, column, &CellEdit::column)) continue;
      if (const auto take = taken_.within(column)) {
        rewrite(column, values[column], *take, edit, outcome);
      }
    }
  }

 private:
  struct BoundRule {
    const RowRule* rule;
    std::vector<std::size_t> columns;  // into Table::columns
  };

  std::string place(std::size_t column, const RowEdit& edit) const {
    return place_of(table_.name, table_.columns[column], edit.address);
  }

  void follow(const BoundRule& rule, std::span<const SqlValue> values, RowEdit& edit,
              Outcome& outcome) const {
    Row given;
    for (const std::size_t column : rule.columns) given.push_back(values[column]);
    rule.rule->change(given);
    for (std::size_t at = 0; at < rule.columns.size(); ++at) {
      const std::size_t column = rule.columns[at];
      if (given.at(at) == values[column] || has_item(edit.cells, column, &CellEdit::column))
        continue;
      edit.cells.push_back({column, values[column], std::move(given[at])});
      ++outcome.replacements;
      if (request_.policy.collect_changes) {
        outcome.changes.push_back(describe_cell(edit.cells.back(), place(column, edit)));
      }
    }
  }

  void rewrite(std::size_t column, const SqlValue& value, std::span<const Scope> take,
               RowEdit& edit, Outcome& outcome) {
    const bool is_blob = value.type == SqlValue::Type::blob;
    if (is_blob && !is_text_blob(value.bytes)) return blobs_.search_binary(value.bytes);
    if (request_.policy.use_filter && !request_.matcher.filter().passes(value.bytes)) return;
    Outcome part = rewriter_.rewrite_text(value.bytes, request_.matcher, &new_text_, take);
    if (is_blob && !request_.policy.blobs) {
      if (part.replacements > 0 || !part.problems.empty()) blobs_.note_text();
      return;
    }
    if (part.replacements > 0 && new_text_ != value.bytes) {
      edit.cells.push_back({column, value, {value.type, 0, new_text_}});
    } else {
      part.replacements = 0;
    }
    for (Fault& fault : part.problems) fault.message.insert(0, place(column, edit) + ": ");
    for (Fault& fault : part.warnings) fault.message.insert(0, place(column, edit) + ": ");
    for (Change& change : part.changes) change.pointer = place(column, edit);
    outcome.add(part);
  }

  const Table& table_;
  const Request& request_;
  json::Rewriter& rewriter_;
  UnwrittenBlobs& blobs_;
  TakenCells taken_;
  std::vector<BoundRule> rules_;
  std::string new_text_;
};

// Throws if a rule names a table that the schema lacks.
void require_tables_of(const std::vector<RowRule>& rules, const Schema& schema) {
  for (const RowRule& rule : rules) {
    if (std::none_of(schema.tables.begin(), schema.tables.end(), [&](const Table& table) {
          return equal_ignoring_case(table.name, rule.table);
        })) {
      reject_shape("table " + rule.table);
    }
  }
}

// Outside WITHOUT ROWID and STRICT tables a primary key may be NULL, and then picks out no row.
bool has_null_key(Connection& connection, const Table& table) {
  std::string sql = "SELECT 1 FROM main." + quote_name(table.name) + " WHERE 0";
  for (const std::string& column : table.key) sql += " OR " + quote_name(column) + " IS NULL";
  return !connection.run(sql + " LIMIT 1").empty();
}

// A digest lets undo recognise a row that has no key, or whose key changes. Digests do not
// compress, so other rows get none. This overwrites `values` with the new ones.
void add_digests(const TableEdits& table, std::span<SqlValue> values, RowEdit& edit) {
  edit.from_digest = edit.to_digest = 0;
  const auto is_of_key = [&](const CellEdit& cell) {
    return table.position_in_key(cell.column) < table.key.size();
  };
  if (!table.key.empty() && std::ranges::none_of(edit.cells, is_of_key)) return;
  edit.from_digest = digest(values);
  for (const CellEdit& cell : edit.cells) values[cell.column] = cell.to;
  edit.to_digest = digest(values);
}

// Rows on their way from the scan, through the rules, to the record.
struct RowBatch {
  struct Item {
    Row row;
    RowEdit edit;
    Outcome outcome;
  };
  std::vector<Item> items;
  std::size_t count = 0;

  std::span<Item> used() { return {items.data(), count}; }

  // Returns about how many bytes it holds. The scan must not go on once `has_ended` is set.
  std::size_t fill(Statement& scan, bool& has_ended) {
    // Or else each row's buffers would in time be as large as the largest value.
    if (count < kBatchRows / 4) items.clear();
    std::size_t bytes = 0;
    for (count = 0; !has_ended && count < kBatchRows && bytes < kBatchBytes; ++count) {
      if (count == items.size()) items.emplace_back();
      has_ended = !scan.next(items[count].row);
      if (has_ended) break;
      for (const SqlValue& value : items[count].row) bytes += 1 + value.bytes.size();
    }
    return bytes;
  }
};

void plan_table(Connection& connection, Table table, const Request& request,
                const std::vector<bool>& kept, RecordWriter& writer, UnwrittenBlobs& blobs,
                Outcome& total) {
  std::deque<RowPlanner> planners;
  while (planners.size() < request.threads)
    planners.emplace_back(table, request, request.rewriters[planners.size()], blobs);
  if (!planners[0].has_work()) return;
  if (has_null_key(connection, table)) table.key.clear();
  const std::size_t address_size = table.address().size();
  if (address_size == 0) {
    table.obstacle = "it has no primary key, and its columns hide every name of the rowid";
  }
  const TableEdits edited{table.name, table.key, table.columns};
  std::size_t changing = 0;
  std::size_t kept_count = 0;
  std::string first_kept;
  const auto record = [&](RowBatch::Item& item) {
    auto& [row, edit, outcome] = item;
    if (!edit.cells.empty()) {
      if (!table.obstacle.empty()) {
        total.problems.push_back(
            {ProblemKind::database, "table " + table.name +
                                        " has old paths and was left: " + table.obstacle +
                                        ". Change them with the database's application"});
        return false;
      }
      if (const std::size_t number = changing++; number < kept.size() && kept[number]) {
        if (kept_count++ == 0)
          first_kept = place_of(table.name, table.columns[edit.cells[0].column], edit.address);
        return true;
      }
      add_digests(edited, std::span(row).subspan(address_size), edit);
      writer.add(edited, edit);
    }
    total.add(outcome);
    return true;
  };

  Statement scan(connection, table.select(table.columns));
  std::vector<RowBatch> batches(Pipeline::kSlotsPerThread * request.threads);
  bool has_ended = false;
  std::atomic<bool> is_left = false;
  const auto read = [&](std::size_t slot) {
    return is_left ? 0 : batches[slot].fill(scan, has_ended);
  };
  const auto process = [&](std::size_t slot, unsigned worker) {
    for (auto& [row, edit, outcome] : batches[slot].used()) {
      const std::span<const SqlValue> values = row;
      planners[worker].plan(values.first(address_size), values.subspan(address_size), edit,
                            outcome);
    }
  };
  const auto deliver = [&](std::size_t slot) {
    is_left = is_left || !std::ranges::all_of(batches[slot].used(), record);
  };
  Pipeline{read, process, deliver, batches.size() * kBatchBytes}.run(request.threads);
  if (kept_count == 0) return;
  total.notes.push_back(
      first_kept + (kept_count > 1 ? " and " + counted(kept_count - 1, "more row") : "") +
      ": a row for the new path exists already. It was kept, and the old row was left as it is");
}

}  // namespace

Outcome plan_rows(Connection& connection, const Schema& schema, const Request& request,
                  const KeptRows& kept, RecordWriter& writer) {
  require_tables_of(request.row_rules, schema);
  Outcome outcome;
  UnwrittenBlobs blobs(request.matcher);
  for (const Table& table : schema.tables) {
    const auto found = kept.find(table.name);
    plan_table(connection, table, request,
               found == kept.end() ? std::vector<bool>() : found->second, writer, blobs, outcome);
  }
  writer.finish();
  outcome.leftover = blobs.leftover();
  return outcome;
}

}  // namespace paths_align::store::sqlite
