#include "store/sqlite/taken_cells.h"

#include <algorithm>

#include <string>
#include <utility>

#include "store/json/fields/records.h"
#include "support/lists.h"
#include "support/text.h"

namespace paths_align::store::sqlite {
namespace {

// A field that ends before this depth takes all that lies below it.
bool leads_through(const Field& field, std::size_t depth, const std::string& name) {
  return field.size() <= depth || field[depth] == "*" || equal_ignoring_case(field[depth], name);
}

std::vector<std::size_t> columns_of(const Field& field, const Table& table) {
  std::vector<std::size_t> columns;
  if (!leads_through(field, 0, table.name)) return columns;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    if (leads_through(field, 1, table.columns[column])) columns.push_back(column);
  }
  return columns;
}

std::span<const std::string> keys_inside_value(const Field& field) {
  return std::span(field).subspan(std::min<std::size_t>(field.size(), 2));
}

bool meets_condition(const SqlValue& value, const Scope& scope) {
  if (!value.has_bytes()) return false;
  const std::span<const std::string> keys = keys_inside_value(scope.where);
  return keys.empty() ? has_item(scope.values, value.bytes)
                      : json::has_value(value.bytes, keys, scope.values);
}

}  // namespace

TakenCells::TakenCells(const std::vector<Scope>& take, const Table& table)
    : takes_all_(take.empty()) {
  for (const Scope& scope : take) {
    TableScope here{.scope = &scope, .where_columns = columns_of(scope.where, table)};
    here.fields.resize(table.columns.size());
    bool reaches_table = false;
    for (const Field& field : scope.fields) {
      const std::span<const std::string> keys = keys_inside_value(field);
      for (const std::size_t column : columns_of(field, table)) {
        here.fields[column].emplace_back(keys.begin(), keys.end());
        reaches_table = true;
      }
    }
    if (reaches_table && !here.where_columns.empty()) scopes_.push_back(std::move(here));
  }
}

void TakenCells::enter(std::span<const SqlValue> values) {
  for (TableScope& each : scopes_) {
    each.takes_row =
        each.scope->where.empty() ||
        std::any_of(each.where_columns.begin(), each.where_columns.end(), [&](std::size_t column) {
          return meets_condition(values[column], *each.scope);
        });
  }
}

std::optional<std::span<const Scope>> TakenCells::within(std::size_t column) {
  if (takes_all_) return std::span<const Scope>();
  inner_.fields.clear();
  for (const TableScope& each : scopes_) {
    if (!each.takes_row) continue;
    for (const Field& field : each.fields[column]) {
      if (field.empty()) return std::span<const Scope>();
      inner_.fields.push_back(field);
    }
  }
  if (inner_.fields.empty()) return std::nullopt;
  return std::span<const Scope>(&inner_, 1);
}

}  // namespace paths_align::store::sqlite
