#include "profile/engine/project_folder.h"

#include "profile/engine/json_tree.h"
#include "profile/engine/reading.h"
#include "profile/splices.h"
#include "store/json/rewriter.h"
#include "store/sqlite/rows.h"
#include "store/sqlite/sql_text.h"
#include "support/files.h"

namespace paths_align::profile {
namespace {

class FileMerger {
 public:
  FileMerger(const FileRule& rule, const match::Matcher& rules) : rule_(rule), rules_(rules) {}

  std::uint64_t additions = 0;
  std::vector<std::string> overruled;

  std::string merge_documents(const std::string& kept, const std::string& other) {
    const std::string rewritten_other = rewritten(other);
    const std::optional<JsonNode> into = parse_tree(kept);
    const std::optional<JsonNode> from = parse_tree(rewritten_other);
    if (!into || !from) return kept;
    JsonMerge merge;
    std::string result = spliced(kept, into->text, merge.merged(*into, *from));
    add_all(overruled, merge.overruled());
    additions += result != kept ? 1 : 0;
    return result;
  }

  // Rows cannot be added in place and taken back again, so the merge is made in a copy.
  std::string merge_databases(const std::string& kept, const std::string& other) {
    namespace sqlite = store::sqlite;
    sqlite::Snapshot copy(kept);
    copy.continue_in_copy();
    sqlite::Snapshot source(other);
    for (const sqlite::Row& table :
         copy.query("SELECT t.name FROM sqlite_master t WHERE t.type = 'table' AND (SELECT "
                    "group_concat(name) FROM pragma_table_info(t.name)) = 'key,value'")) {
      if (!source.has_columns(table[0].bytes, {"key", "value"})) continue;
      const std::string name = sqlite::quote_name(table[0].bytes);
      for (sqlite::Row& row : source.query("SELECT key, value FROM " + name))
        merge_row(copy, name, row);
    }
    return copy.finish_copy();
  }

 private:
  std::string rewritten(const std::string& text) {
    return rule_.changes_nothing() || !is_utf8(text) ? text : rewriter_.rewritten(text, rules_);
  }

  void merge_row(store::sqlite::Snapshot& copy, const std::string& table, store::sqlite::Row& row) {
    const std::string stored = row[1].bytes;
    if (!is_skipped_row(rule_, row[0].bytes)) {
      for (store::sqlite::SqlValue& value : row) value.bytes = rewritten(value.bytes);
    }
    auto present = copy.query("SELECT value FROM " + table + " WHERE key = ?", {row[0]});
    if (present.empty()) {
      copy.query("INSERT INTO " + table + " (key, value) VALUES (?, ?)", row);
      ++additions;
    } else if (has_item(rule_.merge_rows, row[0].bytes)) {
      store::sqlite::SqlValue& value = present[0][0];
      value.bytes = merge_documents(value.bytes, stored);
      copy.query("UPDATE " + table + " SET value = ? WHERE key = ?", {value, row[0]});
    } else if (present[0][0].bytes != row[1].bytes) {
      overruled.push_back(row[0].bytes);
    }
  }

  const FileRule& rule_;
  const match::Matcher& rules_;
  store::json::Rewriter rewriter_{{.skip_keys = rule_.skip_keys}};
};

void plan_content(Planning& planning, const std::string& file, const std::string& before,
                  const std::string& after, store::Outcome outcome) {
  planning.edit(file, [&](store::Input& input, store::Sink& sink) {
    require_unchanged(input, before);
    sink.replace(input.bytes(), after);
    return outcome;
  });
}

// Whether the lines of `part` stand together in `text`.
bool has_lines(const std::string& text, const std::string& part) {
  const std::string lines = part.substr(0, part.find_last_not_of("\r\n") + 1);
  return lines.empty() || ("\n" + text + "\n").find("\n" + lines + "\n") != std::string::npos;
}

}  // namespace

bool is_joined(std::string_view path) {
  return path.ends_with(".md") || path.ends_with(".txt") || path.ends_with(".jsonl");
}

// The earlier text comes first: it is the older, and agents load only the start of a long memory.
bool plan_join(Planning& planning, const std::string& earlier, const std::string& own,
               const std::string& kept) {
  if (has_lines(own, earlier)) return false;
  std::string after = earlier;
  if (!has_lines(earlier, own)) after += (earlier.ends_with('\n') ? "" : "\n") + own;
  plan_content(planning, kept, read_file(planning.fs(), kept).value_or(""), after,
               {.replacements = 1, .notes = {"joined the old folder's text to this one"}});
  return true;
}

void plan_file_merge(Planning& planning, const FileRule& rule, const std::string& other,
                     const std::string& kept, const match::Matcher& rules) {
  os::FileSystem& fs = planning.fs();
  const bool is_table = is_database(fs, kept);
  // A log that lies beside a database would be played over the merged copy.
  const bool has_log = fs.status(kept + "-wal").size > 0 || fs.status(kept + "-journal").size > 0;
  if (is_table != is_database(fs, other) || has_log) return;
  const std::string before = read_file(fs, kept).value_or("");
  FileMerger merger(rule, rules);
  const std::string after = is_table
                                ? merger.merge_databases(kept, other)
                                : merger.merge_documents(before, read_file(fs, other).value_or(""));
  if (merger.additions == 0) return;
  plan_content(planning, kept, before, after,
               {.replacements = merger.additions,
                .notes = {"merged the old folder's file into this one" +
                          describe_overruled(merger.overruled)}});
}

}  // namespace paths_align::profile
