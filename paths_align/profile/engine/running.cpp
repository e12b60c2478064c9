#include "profile/engine/planning.h"

#include <algorithm>

#include "profile/engine/json_tree.h"
#include "store/sqlite/rows.h"
#include "support/files.h"

namespace paths_align::profile {
namespace {

bool is_in_the_way(const match::Path& folder, const Move& move, bool has_changes) {
  return move.from.contains(folder) || (has_changes && move.to.contains(folder));
}

// The name of a process's program, or of the script that it interprets.
std::string_view program_of(const os::Process& process) {
  auto word = process.arguments.begin();
  if (word == process.arguments.end()) return {};
  std::string_view program = name_of(*word);
  if (ends_with_ignoring_case(program, ".exe")) program.remove_suffix(4);
  if (program != "node" && program != "bun" && !program.starts_with("python")) return program;
  word = std::find_if(word + 1, process.arguments.end(),
                      [](const std::string& each) { return !each.starts_with('-'); });
  return word != process.arguments.end() ? name_of(*word) : program;
}

void find_commands(os::FileSystem& fs, const Installation& installation, const RunningRule& rule,
                   const Move& move, bool has_changes, std::vector<Report::Problem>& problems) {
  for (const os::Process& process : fs.processes(0)) {
    const auto folder = match::Path::parse(process.folder);
    if (!folder || !is_in_the_way(*folder, move, has_changes) ||
        !has_item(rule.commands, program_of(process))) {
      continue;
    }
    problems.push_back({folder->text(), kind_name(ProblemKind::busy),
                        installation.title + " is running here (process " +
                            std::to_string(process.id) + "). Close it and run again"});
  }
}

// Ids are used again. A process that began after the file was written has not written it.
bool has_written(const os::Process& process, const os::Status& file, std::string_view start) {
  constexpr std::int64_t kCoarsestTime = 2'000'000'000;  // FAT's
  return process.started <= file.modified + kCoarsestTime &&
         (start.empty() || process.start_ticks.empty() || start == process.start_ticks);
}

// Says which process has left the file, if that process is still there and matters.
std::optional<std::string> process_behind(os::FileSystem& fs, const std::string& file,
                                          const RunningRule& rule, const Move& move,
                                          bool has_changes) {
  const std::string text = read_file(fs, file).value_or("");
  const std::optional<JsonNode> record = parse_tree(text);
  if (!record) return std::nullopt;
  const auto value = [&](const std::string& key) {
    const JsonNode* node = record->find(key);
    return node != nullptr ? node->value() : std::string();
  };
  const auto id = to_number<std::uint32_t>(rule.id.empty() ? record->value() : value(rule.id));
  const std::optional<match::Path> folder = match::whole_path(value(rule.folder));
  const bool matters = folder ? is_in_the_way(*folder, move, has_changes) : has_changes;
  std::string start = value(rule.start);
  start.erase(0, start.rfind(':') + 1);  // some put the id of the boot before it
  if (!id || *id == 0 || !matters) return std::nullopt;
  const std::vector<os::Process> found = fs.processes(*id);
  if (found.empty() || !has_written(found[0], fs.status(file), start)) return std::nullopt;
  return (folder ? " in " + folder->text() : "") + " (process " + std::to_string(*id) + ")";
}

}  // namespace

std::vector<Report::Problem> signs_of_running(os::FileSystem& fs, const Installation& installation,
                                              const Move& move, bool has_changes) {
  std::vector<Report::Problem> problems;
  for (const RunningRule& rule : installation.definition.running) {
    if (!rule.commands.empty()) find_commands(fs, installation, rule, move, has_changes, problems);
    for (const std::string& file : installation.locations.files({rule.path})) {
      std::optional<std::string> sign;
      if (!rule.is_database) {
        sign = process_behind(fs, file, rule, move, has_changes);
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
