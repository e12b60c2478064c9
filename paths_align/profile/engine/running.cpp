#include "profile/engine/running.h"

#include <algorithm>

#include "os/process.h"
#include "plan/fault.h"
#include "profile/engine/json_tree.h"
#include "store/sqlite/rows.h"
#include "support/files.h"

namespace paths_align::profile {
namespace {

bool is_in_the_way(const match::Path& folder, const Move& move, bool has_changes) {
  return move.from.contains(folder) || (has_changes && move.to.contains(folder));
}

// The name of a process's program, or of the script that it interprets.
std::string_view program_in(std::string_view command_line) {
  const std::string_view program = name_of(take_until(command_line, '\0'));
  if (program != "node" && program != "bun" && !program.starts_with("python")) return program;
  while (command_line.starts_with('-')) take_until(command_line, '\0');
  return name_of(take_until(command_line, '\0'));
}

// Only Linux has /proc. Elsewhere this finds nothing.
void find_commands(os::FileSystem& fs, const Installation& installation, const RunningRule& rule,
                   const Move& move, bool has_changes, std::vector<Report::Problem>& problems) {
  if (fs.status("/proc/self").type == os::FileType::missing) return;
  for (const os::DirectoryEntry& entry : fs.list("/proc")) {
    if (!to_number<std::uint32_t>(entry.name)) continue;
    // A process may have ended since, or be another user's.
    plan::fault_of([&] {
      const auto folder = match::Path::parse(fs.read_link("/proc/" + entry.name + "/cwd"));
      if (!folder || !is_in_the_way(*folder, move, has_changes)) return;
      std::string line(4096, '\0');
      fs.open("/proc/" + entry.name + "/cmdline")->read(0, line.data(), line.size());
      if (std::ranges::count(rule.commands, program_in(line)) == 0) return;
      problems.push_back({folder->text(), kind_name(ProblemKind::busy),
                          installation.title + " is running here (process " + entry.name +
                              "). Close it and run again"});
    });
  }
}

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
  const bool matters = folder ? is_in_the_way(*folder, move, has_changes) : has_changes;
  std::string start = value(rule.start);
  start.erase(0, start.rfind(':') + 1);  // some put the id of the boot before it
  if (!id || !matters || !os::is_running(*id, start)) return std::nullopt;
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
