#include "profile/engine/running.h"

#include "os/process.h"
#include "profile/engine/json_tree.h"
#include "store/sqlite/rows.h"
#include "support/files.h"

namespace paths_align::profile {
namespace {

// Says which process has left the file, if that process is still there and matters.
std::optional<std::string> process_behind(const std::string& text, const RunningRule& rule,
                                          const Move& move, bool has_changes) {
  const std::optional<JsonNode> record = parse_tree(text);
  if (!record) return std::nullopt;
  const auto value = [&](const std::string& key) {
    const JsonNode* node = record->find(key);
    return node != nullptr ? node->value() : std::string();
  };
  const auto id = to_number<std::uint32_t>(rule.id.empty() ? record->value() : value(rule.id));
  const std::optional<match::Path> folder = match::whole_path(value(rule.folder));
  const bool matters =
      folder ? move.from.contains(*folder) || (has_changes && move.to.contains(*folder))
             : has_changes;
  if (!id || !matters || !os::is_running(*id, value(rule.start))) return std::nullopt;
  return (folder ? " in " + folder->text() : "") + " (process " + std::to_string(*id) + ")";
}

}  // namespace

std::vector<Report::Problem> signs_of_running(os::FileSystem& fs, const Installation& installation,
                                              const Move& move, bool has_changes) {
  std::vector<Report::Problem> problems;
  for (const RunningRule& rule : installation.definition.running) {
    for (const std::string& file : installation.locations.files({rule.path})) {
      std::optional<std::string> sign;
      if (!rule.is_database) {
        sign = process_behind(read_file(fs, file).value_or(""), rule, move, has_changes);
      } else if (has_changes && store::sqlite::is_open_elsewhere(fs, file)) {
        sign = ", and has this database open";
      }
      if (!sign) continue;
      const bool may_be_stale = !rule.is_database && rule.start.empty();
      problems.push_back({file, kind_name(ProblemKind::busy),
                          installation.title + " is running" + *sign + ". Close it and run again" +
                              (may_be_stale ? ", or delete this file if it has crashed" : "")});
    }
  }
  return problems;
}

}  // namespace paths_align::profile
