#include <fcntl.h>
#include <libproc.h>
#include <sys/proc.h>
#include <sys/sysctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <mutex>
#include <set>

#include "os/system.h"
#include "support/text.h"

namespace paths_align::os {
namespace {

// Calls a function of libproc that fills a list and returns its bytes, first for the size.
template <typename Item, typename Call>
std::vector<Item> read_list(Call call) {
  constexpr std::size_t kNewcomers = 64;
  const auto count = [](int bytes) {
    return static_cast<std::size_t>(std::max(bytes, 0)) / sizeof(Item);
  };
  std::vector<Item> items(count(call(nullptr, 0)) + kNewcomers);
  items.resize(count(call(items.data(), static_cast<int>(items.size() * sizeof(Item)))));
  return items;
}

std::vector<pid_t> all_ids() {
  return read_list<pid_t>(
      [](void* data, int size) { return ::proc_listpids(PROC_ALL_PIDS, 0, data, size); });
}

// The system gives their number, the program's path, some padding, and then the words.
std::vector<std::string> arguments_of(pid_t id) {
  std::array<int, 3> question{CTL_KERN, KERN_PROCARGS2, id};
  std::size_t size = 0;
  if (::sysctl(question.data(), question.size(), nullptr, &size, nullptr, 0) != 0) return {};
  std::string answer(size, '\0');
  int count = 0;
  if (::sysctl(question.data(), question.size(), answer.data(), &size, nullptr, 0) != 0 ||
      size < sizeof count) {
    return {};
  }
  std::memcpy(&count, answer.data(), sizeof count);
  std::string_view rest(answer.data() + sizeof count, size - sizeof count);
  take_until(rest, '\0');
  rest.remove_prefix(std::min(rest.find_first_not_of('\0'), rest.size()));
  std::vector<std::string> words;
  for (; count > 0 && !rest.empty(); --count) words.emplace_back(take_until(rest, '\0'));
  return words;
}

using FileIdentities = std::set<std::pair<std::uint64_t, std::uint64_t>>;

FileIdentities files_open_for_writing() {
  FileIdentities files;
  for (const pid_t id : all_ids()) {
    for (const proc_fdinfo& descriptor : read_list<proc_fdinfo>([id](void*data, int size) {
           return ::proc_pidinfo(id, PROC_PIDLISTFDS, 0, data, size);
         })) {
      vnode_fdinfo file{};
      if (descriptor.proc_fdtype == PROX_FDTYPE_VNODE &&
          ::proc_pidfdinfo(id, descriptor.proc_fd, PROC_PIDFDVNODEINFO, &file, sizeof file) > 0 &&
          (file.pfi.fi_openflags & FWRITE) != 0) {
        files.emplace(static_cast<dev_t>(file.pvi.vi_stat.vst_dev), file.pvi.vi_stat.vst_ino);
      }
    }
  }
  return files;
}

}  // namespace

std::vector<Process> running_processes(std::uint32_t only) {
  std::vector<Process> processes;
  for (const pid_t id : only != 0 ? std::vector{static_cast<pid_t>(only)} : all_ids()) {
    if (id <= 0 || (::kill(id, 0) != 0 && errno != EPERM)) continue;
    proc_bsdinfo info{};
    if (::proc_pidinfo(id, PROC_PIDTBSDINFO, 0, &info, sizeof info) <= 0 && errno == ESRCH)
      continue;
    if (info.pbi_status == SZOMB) continue;
    std::array<char, PROC_PIDPATHINFO_MAXSIZE> program{};
    ::proc_pidpath(id, program.data(), program.size());
    proc_vnodepathinfo folders{};
    ::proc_pidinfo(id, PROC_PIDVNODEPATHINFO, 0, &folders, sizeof folders);
    processes.push_back(
        {.id = static_cast<std::uint32_t>(id),
         .is_this_one = id == ::getpid(),
         .program = program.data(),
         .arguments = arguments_of(id),
         .folder = folders.pvi_cdir.vip_path,
         .started = static_cast<std::int64_t>(info.pbi_start_tvsec) * 1'000'000'000});
  }
  return processes;
}

// To ask every process takes far longer than to replace a file, so one answer serves for a moment.
bool has_writer(std::uint64_t device, std::uint64_t id) {
  using Clock = std::chrono::steady_clock;
  static std::mutex mutex;
  static FileIdentities files;
  static Clock::time_point stale_from;
  const std::scoped_lock lock(mutex);
  if (Clock::now() >= stale_from || files.contains({device, id})) {
    files = files_open_for_writing();
    stale_from = Clock::now() + std::chrono::milliseconds(250);
  }
  return files.contains({device, id});
}

}  // namespace paths_align::os
