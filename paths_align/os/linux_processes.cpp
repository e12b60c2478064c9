#include <unistd.h>

#include <boost/filesystem/operations.hpp>
#include <cerrno>
#include <csignal>

#include "os/file_system.h"
#include "os/system.h"
#include "support/text.h"

namespace paths_align::os {
namespace {

// Empty if the process has ended meanwhile, or /proc hides it.
std::string read_entry(const std::string& path) try {
  std::string text(4096, '\0');
  text.resize(native_file_system().open(path)->read(0, text.data(), text.size()));
  return text;
} catch (const Error&) {
  return {};
}

void add_process(std::uint32_t id, std::vector<Process>& processes) {
  const auto number = static_cast<pid_t>(id);
  if (number <= 0 || (::kill(number, 0) != 0 && errno != EPERM)) return;
  const std::string entries = "/proc/" + std::to_string(id);
  boost::system::error_code ignored;
  Process process{.id = id,
                  .is_this_one = number == ::getpid(),
                  .program = boost::filesystem::read_symlink(entries + "/exe", ignored).string(),
                  .folder = boost::filesystem::read_symlink(entries + "/cwd", ignored).string()};
  // After the program's name come the state, 18 other fields and the start time.
  const std::string stat = read_entry(entries + "/stat");
  const auto fields = split(std::string_view(stat).substr(stat.rfind(')') + 1), ' ');
  if (fields.size() > 20) {
    if (fields[1] == "Z") return;
    process.start_ticks = fields[20];
  }
  const std::string line = read_entry(entries + "/cmdline");
  for (const std::string_view word : split(line, '\0')) process.arguments.emplace_back(word);
  processes.push_back(std::move(process));
}

}  // namespace

std::vector<Process> running_processes(std::uint32_t only) {
  std::vector<Process> processes;
  if (only != 0) {
    add_process(only, processes);
  } else if (native_file_system().status("/proc").type == FileType::directory) {
    for (const DirectoryEntry& entry : native_file_system().list("/proc"))
      add_process(to_number<std::uint32_t>(entry.name).value_or(0), processes);
  }
  return processes;
}

}  // namespace paths_align::os
