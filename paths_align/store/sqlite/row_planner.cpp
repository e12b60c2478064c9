#include "store/sqlite/row_planner.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "support/text.h"

namespace paths_align::store::sqlite {
namespace {

template <typename Item>
void move_to_end(std::vector<Item>& items, std::vector<Item>& more) {
  items.insert(items.end(), std::make_move_iterator(more.begin()),
               std::make_move_iterator(more.end()));
}

[[noreturn]] void reject_shape(const std::string& missing) {
  throw Error(ProblemKind::database,
              "it has no " + missing +
                  ", so it may be from another version of its application. Update "
                  "paths_align, or change the paths with that application");
}

bool is_set(const RowEdit& edit, std::size_t column) {
  return std::any_of(edit.cells.begin(), edit.cells.end(),
                     [&](const CellEdit& cell) { return cell.column == column; });
}

}  // namespace

RowPlanner::RowPlanner(const Table& table, const Request& request, UnwrittenBlobs& blobs)
    : table_(table), request_(request), blobs_(blobs), taken_(request.policy.take, table) {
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

Outcome RowPlanner::plan(std::span<const Value> address, std::span<const Value> values,
                         RowEdit& edit) {
  Outcome outcome;
  edit.cells.clear();
  edit.address.assign(address.begin(), address.end());
  for (const BoundRule& rule : rules_) follow(rule, values, edit, outcome);
  taken_.enter(values);
  for (std::size_t column = 0; column < values.size(); ++column) {
    if (!values[column].has_bytes() || is_set(edit, column)) continue;
    if (const auto take = taken_.within(column)) {
      rewrite(column, values[column], *take, edit, outcome);
    }
  }
  return outcome;
}

std::string RowPlanner::place(std::size_t column, const RowEdit& edit) const {
  return place_of(table_.name, table_.columns[column], edit.address);
}

void RowPlanner::follow(const BoundRule& rule, std::span<const Value> values, RowEdit& edit,
                        Outcome& outcome) const {
  Row given;
  for (const std::size_t column : rule.columns) given.push_back(values[column]);
  rule.rule->change(given);
  for (std::size_t at = 0; at < rule.columns.size(); ++at) {
    const std::size_t column = rule.columns[at];
    if (given.at(at) == values[column] || is_set(edit, column)) continue;
    edit.cells.push_back({column, values[column], std::move(given[at])});
    ++outcome.replacements;
    if (request_.policy.collect_changes) {
      outcome.changes.push_back(describe_cell(edit.cells.back(), place(column, edit)));
    }
  }
}

void RowPlanner::rewrite(std::size_t column, const Value& value, std::span<const Scope> take,
                         RowEdit& edit, Outcome& outcome) {
  const bool is_blob = value.type == Value::Type::blob;
  if (is_blob && !is_text_blob(value.bytes)) return blobs_.search_binary(value.bytes);
  Outcome part = request_.rewriter.rewrite_text(value.bytes, request_.matcher, &new_text_, take);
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
  add_outcome(outcome, std::move(part));
}

void require_tables_of(const std::vector<RowRule>& rules, const Schema& schema) {
  for (const RowRule& rule : rules) {
    if (std::none_of(schema.tables.begin(), schema.tables.end(), [&](const Table& table) {
          return equal_ignoring_case(table.name, rule.table);
        })) {
      reject_shape("table " + rule.table);
    }
  }
}

void add_outcome(Outcome& total, Outcome part) {
  total.replacements += part.replacements;
  total.near_misses += part.near_misses;
  total.has_signed_reasoning |= part.has_signed_reasoning;
  move_to_end(total.problems, part.problems);
  move_to_end(total.warnings, part.warnings);
  move_to_end(total.changes, part.changes);
}

}  // namespace paths_align::store::sqlite
