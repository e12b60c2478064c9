#include "profile/codex/threads.h"

#include <algorithm>
#include <array>

#include "store/sqlite/rows.h"

namespace paths_align::profile::codex {
namespace {

using store::sqlite::Row;
using store::sqlite::RowRule;
using store::sqlite::SqlValue;

struct OffsetColumn {
  const char* table;
  const char* offset;
  const char* ordinal;
  bool is_start;       // of that line, and else its end
  int ordinal_excess;  // 1 if the ordinal is that of the line after the one meant
};

constexpr std::array kOffsetColumns{
    OffsetColumn{"thread_turns", "rollout_byte_offset", "rollout_ordinal", true, 0},
    OffsetColumn{"thread_turns", "rollout_end_byte_offset", "rollout_end_ordinal", false, 0},
    OffsetColumn{"thread_history_projection_state", "next_rollout_byte_offset",
                 "next_rollout_ordinal", false, 1},
};

void correct(Row& row, const OffsetColumn& column, const LineTables& rollouts) {
  const auto rollout = rollouts.find(row[0].bytes);
  if (rollout == rollouts.end() || row[2].type != SqlValue::Type::integer) return;
  const LineTable& lines = *rollout->second;
  // Without its ordinal an offset can still follow the line at which it stands.
  const bool has_ordinal = row[1].type == SqlValue::Type::integer && row[1].number >= 0;
  const std::int64_t ordinal = has_ordinal ? row[1].number - column.ordinal_excess : -1;
  const std::optional<std::int64_t> offset = column.is_start
                                                 ? lines.start_of(ordinal, row[2].number)
                                                 : lines.end_of(ordinal, row[2].number);
  if (!offset && lines.has_shifted()) {
    throw store::Error(ProblemKind::unknown_shape,
                       std::string(column.table) + "." + column.offset + " of the thread " +
                           row[0].bytes +
                           " points to no line of its rollout. Resume that thread once in Codex, "
                           "or delete it there, and run again");
  }
  row[2].number = offset.value_or(row[2].number);
}

// The first column that looks like an offset and is not one that we can correct.
std::optional<std::string> unknown_offset(store::sqlite::Snapshot& database) {
  for (const Row& row :
       database.query("SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c "
                      "WHERE t.type = 'table' AND c.name LIKE '%offset%'")) {
    const auto is_it = [&](const OffsetColumn& column) {
      return row[0].bytes == column.table && row[1].bytes == column.offset &&
             database.has_columns(column.table, {"thread_id", column.ordinal});
    };
    if (std::ranges::none_of(kOffsetColumns, is_it)) return row[0].bytes + "." + row[1].bytes;
  }
  return std::nullopt;
}

}  // namespace

void plan_history(Planning& planning, const std::string& database, const LineTables& rollouts) {
  const bool has_shifted =
      std::ranges::any_of(rollouts, [](const auto& each) { return each.second->has_shifted(); });
  std::vector<RowRule> rules;
  {
    store::sqlite::Snapshot snapshot(database);
    for (const OffsetColumn& column : kOffsetColumns) {
      std::vector<std::string> names{"thread_id", column.ordinal, column.offset};
      if (!snapshot.has_columns(column.table, names)) continue;
      rules.push_back(
          {column.table, std::move(names), [&](Row& row) { correct(row, column, rollouts); }});
    }
    if (const auto unknown = unknown_offset(snapshot); unknown && has_shifted)
      return planning.refuse_shape(database, "its column " + *unknown + " may point into rollouts");
    // Codex makes the file a moment before it makes the tables.
    if (rules.empty() && has_shifted && !snapshot.query("SELECT 1 FROM sqlite_master").empty())
      return planning.refuse_shape(database, "it has no table thread_turns with byte offsets");
  }
  if (rules.empty()) return;
  store::Policy policy = planning.job().policy;
  policy.take = {store::Scope{}};
  planning.edit(database, [&](store::Input& input, store::Sink& sink) {
    return store::sqlite::make_store_with_rules(policy, rules)
        ->plan(input, planning.matcher(), sink);
  });
}

}  // namespace paths_align::profile::codex
