
#include <algorithm>

#include "match/finder.h"
#include "profile/engine/json_tree.h"
#include "profile/engine/locations.h"
#include "profile/engine/reading.h"
#include "select/location.h"
#include "store/sqlite/sql_text.h"
#include "support/files.h"
#include "support/lists.h"
#include "support/text.h"

namespace paths_align::profile {
namespace {

using store::sqlite::Row;
using store::sqlite::Snapshot;

// Empty if there is no such column.
std::vector<Row> values_of(const std::string& database, const store::Field& column) {
  Snapshot snapshot(database);
  if (!snapshot.has_columns(column[0], {column[1]})) return {};
  return snapshot.query("SELECT " + store::sqlite::quote_name(column[1]) + " FROM " +
                        store::sqlite::quote_name(column[0]));
}

std::optional<std::string> moved_relative(const std::string& relative, const match::Path& whole,
                                          const match::Matcher& rules) {
  const std::size_t depth = split(relative, '/').size();
  const std::optional<match::Path> target = match::moved(rules, whole);
  if (!target || relative.empty() || depth > whole.names().size()) return std::nullopt;
  const match::Path old_base = whole.without_last(depth);
  if (!old_base.joined(relative).same_as(whole)) return std::nullopt;
  const match::Path base = match::moved(rules, old_base).value_or(old_base);
  return base.contains(*target) ? std::optional(selection::relative_to(base, *target))
                                : std::nullopt;
}

}  // namespace

std::optional<std::string> missing_field(os::FileSystem& fs, const std::string& file,
                                         const std::vector<store::Field>& fields) {
  if (fields.empty()) return std::nullopt;
  std::optional<Snapshot> database;
  std::string text;
  if (is_database(fs, file)) {
    database.emplace(file);
  } else {
    text = read_file(fs, file).value_or("");
  }
  const std::optional<JsonNode> document = parse_tree(text);
  for (const store::Field& field : fields) {
    const bool is_there = database
                              ? field.size() == 2 && database->has_columns(field[0], {field[1]})
                              : document && document->find(field) != nullptr;
    if (is_there) continue;
    std::string name;
    for (const std::string& key : field) name += (name.empty() ? "" : "/") + key;
    return name;
  }
  return std::nullopt;
}

std::vector<match::Path> projects_listed_in(os::FileSystem& fs, const std::string& file,
                                            const std::vector<store::Field>& fields) {
  std::vector<store::Field> of_values;
  std::vector<match::Path> paths;
  for (const store::Field& field : fields) {
    if (field.empty() || field.back() != "*") {
      of_values.push_back(field);
      continue;
    }
    const std::string text = read_file(fs, file).value_or("");
    const std::optional<JsonNode> document = parse_tree(text);
    const JsonNode* object =
        document ? document->find(store::Field(field.begin(), field.end() - 1)) : nullptr;
    for (std::size_t at = 0; object != nullptr && at < object->children.size(); ++at) {
      if (auto path = match::whole_path(object->children[at].key)) paths.push_back(*path);
    }
  }
  if (!of_values.empty()) add_all(paths, paths_in(fs, file, of_values));
  return paths;
}

bool is_skipped_row(const FileRule& rule, const std::string& key) {
  return std::ranges::any_of(rule.skip_rows,
                             [&](const std::string& glob) { return fits_glob(key, glob); });
}

void leave_out_rows(const std::string& database, const FileRule& rule,
                    std::vector<store::Scope>& scopes) {
  std::vector<std::string> keys;
  for (Row& row : values_of(database, rule.skip_rows_by)) {
    if (!is_skipped_row(rule, row[0].bytes)) keys.push_back(std::move(row[0].bytes));
  }
  for (store::Scope& scope : scopes) {
    if (!scope.where.empty()) continue;
    scope.where = rule.skip_rows_by;
    scope.values = keys;
  }
}

std::uint64_t count_moved_rows(const std::string& database, const store::Field& column,
                               const match::Matcher& rules) {
  const auto count = std::ranges::count_if(values_of(database, column), [&](const Row& row) {
    const std::optional<match::Path> path = match::whole_path(row[0].bytes);
    return path && match::moved(rules, *path);
  });
  return static_cast<std::uint64_t>(count);
}

std::vector<store::sqlite::RowRule> relative_path_rules(const std::string& database,
                                                        const FileRule& rule,
                                                        const match::Matcher& rules) {
  std::vector<store::sqlite::RowRule> row_rules;
  const auto change = [&rules](Row& row) {
    const std::optional<match::Path> whole = match::whole_path(row[1].bytes);
    if (auto relative = whole ? moved_relative(row[0].bytes, *whole, rules) : std::nullopt)
      row[0].bytes = std::move(*relative);
  };
  for (const auto& [relative, whole] : rule.relative) {
    std::vector<std::string> columns{relative[1], whole[1]};
    if (Snapshot(database).has_columns(relative[0], columns))
      row_rules.push_back({relative[0], std::move(columns), change});
  }
  return row_rules;
}

}  // namespace paths_align::profile
