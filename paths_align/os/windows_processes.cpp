#include "os/windows_file.h"

#include <tlhelp32.h>
#include <winternl.h>

#include <cstring>

#include "os/system.h"

namespace paths_align::os {
namespace {

using namespace windows;

template <typename Data>
bool read_memory(HANDLE process, const void* address, Data& data) {
  return ReadProcessMemory(process, address, &data, sizeof data, nullptr) != 0;
}

std::wstring read_string(HANDLE process, const UNICODE_STRING& place) {
  std::wstring text(place.Length / sizeof(wchar_t), L'\0');
  const bool is_read =
      ReadProcessMemory(process, place.Buffer, text.data(), text.size() * sizeof(wchar_t), nullptr);
  return is_read ? text : std::wstring();
}

// No call gives another process's folder. It stands among the parameters in that process's memory,
// after five handles, in a part that the headers leave unnamed.
void read_parameters(Process& process) {
  const Handle handle(OpenProcess(PROCESS_QUERY_INFORMATION | PROCESS_VM_READ, FALSE, process.id));
  PROCESS_BASIC_INFORMATION basic{};
  PEB block{};
  RTL_USER_PROCESS_PARAMETERS parameters{};
  if (!handle ||
      NtQueryInformationProcess(handle.get(), ProcessBasicInformation, &basic, sizeof basic,
                                nullptr) != 0 ||
      !read_memory(handle.get(), basic.PebBaseAddress, block) ||
      !read_memory(handle.get(), block.ProcessParameters, parameters)) {
    return;
  }
  UNICODE_STRING folder{};
  std::memcpy(&folder, &parameters.Reserved2[5], sizeof folder);
  process.folder = narrow(plain_path(read_string(handle.get(), folder)));
  process.arguments = words_of(read_string(handle.get(), parameters.CommandLine));
}

void add_process(DWORD id, std::vector<Process>& processes) {
  const Handle handle(OpenProcess(SYNCHRONIZE | PROCESS_QUERY_LIMITED_INFORMATION, FALSE, id));
  if (handle ? WaitForSingleObject(handle.get(), 0) == WAIT_OBJECT_0
             : handle.error() != ERROR_ACCESS_DENIED) {
    return;
  }
  Process& process = processes.emplace_back(Process{id, id == GetCurrentProcessId()});
  if (!handle) return;
  FILETIME start{};
  FILETIME unused{};
  if (GetProcessTimes(handle.get(), &start, &unused, &unused, &unused))
    process.started = from_file_time(LONGLONG{start.dwHighDateTime} << 32 | start.dwLowDateTime);
  std::wstring program(1 << 15, L'\0');
  auto size = static_cast<DWORD>(program.size());
  if (QueryFullProcessImageNameW(handle.get(), 0, program.data(), &size))
    process.program = narrow(plain_path(program.substr(0, size)));
  read_parameters(process);
}

}  // namespace

std::vector<Process> running_processes(std::uint32_t only) {
  std::vector<Process> processes;
  if (only != 0) {
    add_process(only, processes);
    return processes;
  }
  const Handle list(CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0));
  PROCESSENTRY32W entry{.dwSize = sizeof entry};
  for (BOOL has_more = list && Process32FirstW(list.get(), &entry); has_more;
       has_more = Process32NextW(list.get(), &entry)) {
    add_process(entry.th32ProcessID, processes);
  }
  return processes;
}

}  // namespace paths_align::os
