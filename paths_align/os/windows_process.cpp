#include "os/process.h"
#include "os/windows_api.h"

#include <algorithm>

namespace paths_align::os {
namespace {

using namespace windows;

std::atomic<bool> interrupted{false};

BOOL WINAPI note_interrupt(DWORD event) {
  interrupted = true;
  // When the console closes, returning ends the process. Windows waits a few seconds otherwise.
  if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) Sleep(INFINITE);
  return TRUE;
}

HANDLE handle_of(Stream stream) {
  return GetStdHandle(stream == Stream::out ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

bool write_console(HANDLE console, std::wstring_view text) {
  while (!text.empty()) {
    auto size = static_cast<DWORD>(std::min<std::size_t>(text.size(), 8192));
    if (size < text.size() && IS_HIGH_SURROGATE(text[size - 1])) --size;
    if (!WriteConsoleW(console, text.data(), size, &size, nullptr) || size == 0) return false;
    text.remove_prefix(size);
  }
  return true;
}

HANDLE inheritable(DWORD stream) {
  HANDLE handle = GetStdHandle(stream);
  SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
  return handle;
}

void set_limits(const Handle& job, DWORD flags) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = flags | JOB_OBJECT_LIMIT_BREAKAWAY_OK;
  SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

}  // namespace

std::optional<std::string> environment(const char* name) {
  const std::wstring key = widen(name);
  if (GetEnvironmentVariableW(key.c_str(), nullptr, 0) == 0) return std::nullopt;
  return narrow(read_text([&](wchar_t* buffer, DWORD size) {
    return GetEnvironmentVariableW(key.c_str(), buffer, size);
  }));
}

std::string current_directory() {
  const std::wstring path =
      read_text([](wchar_t* buffer, DWORD size) { return GetCurrentDirectoryW(size, buffer); });
  if (path.empty()) fail("find", "the current folder");
  return narrow(plain_path(path));
}

std::optional<std::string> home_directory() {
  auto home = environment("USERPROFILE");
  return home && !home->empty() ? home : std::nullopt;
}

// Windows itself resolves `..` in the text, before it looks at any link.
std::string absolute_path(const std::string& path) {
  std::wstring result = full_path(plain_path(widen(path.empty() ? "." : path)));
  if (result.empty()) fail("resolve", path);
  while (result.size() > 3 && result.back() == L'\\') result.pop_back();
  return narrow(result);
}

void declare_standalone() {}

bool would_drop_own_locks(const std::string& /*path*/) { return false; }

bool is_locked_elsewhere(const std::string& /*path*/) { return false; }

std::string path_for_library(const std::string& path) {
  constexpr std::size_t kRoomForEnding = 16;
  return path.size() + kRoomForEnding < MAX_PATH ? path : narrow(extended_path(path));
}

std::vector<std::string> local_drives() {
  std::vector<std::string> drives;
  const DWORD present = GetLogicalDrives();
  for (char letter = 'A'; letter <= 'Z'; ++letter) {
    const std::string root{letter, ':', '\\'};
    if ((present >> (letter - 'A') & 1) != 0 && GetDriveTypeA(root.c_str()) != DRIVE_REMOTE) {
      drives.push_back(root);
    }
  }
  return drives;
}

// The narrow arguments have already lost whatever the code page lacks.
std::vector<std::string> arguments(int /*argc*/, char** /*argv*/) {
  const std::vector<std::string> words = words_of(GetCommandLineW());
  if (words.empty()) fail("read", "the command line");
  return {words.begin() + 1, words.end()};
}

bool is_terminal(Stream stream) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(stream), &mode) && environment("TERM") != "dumb" &&
         SetConsoleMode(handle_of(stream),
                        mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

bool write(Stream stream, std::string_view text) {
  HANDLE handle = handle_of(stream);
  if (DWORD mode = 0; GetConsoleMode(handle, &mode)) return write_console(handle, widen(text));
  while (!text.empty()) {
    auto size = static_cast<DWORD>(std::min<std::size_t>(text.size(), std::size_t{1} << 20));
    if (!WriteFile(handle, text.data(), size, &size, nullptr)) return false;
    text.remove_prefix(size);
  }
  return true;
}

const std::atomic<bool>& catch_interrupts() {
  [[maybe_unused]] static const BOOL installed = SetConsoleCtrlHandler(note_interrupt, TRUE);
  return interrupted;
}

void exit_interrupted() { ExitProcess(STATUS_CONTROL_C_EXIT); }

// Windows has no exec. This process stays, deaf to Ctrl-C, which the console sends to both.
void become(const std::vector<std::string>& command) {
  Invocation invocation = prepare_command(command);
  if (catch_interrupts()) exit_interrupted();

  STARTUPINFOW startup{};
  startup.cb = sizeof startup;
  startup.dwFlags = STARTF_USESTDHANDLES;
  startup.hStdInput = inheritable(STD_INPUT_HANDLE);
  startup.hStdOutput = inheritable(STD_OUTPUT_HANDLE);
  startup.hStdError = inheritable(STD_ERROR_HANDLE);
  PROCESS_INFORMATION child{};
  if (!CreateProcessW(invocation.program.c_str(), invocation.command_line.data(), nullptr, nullptr,
                      TRUE, CREATE_SUSPENDED, nullptr, nullptr, &startup, &child)) {
    fail("run", command.front());
  }

  // Whoever kills this process means to kill the command. A boot goes on even without the job.
  const Handle job(CreateJobObjectW(nullptr, nullptr));
  set_limits(job, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE);
  AssignProcessToJobObject(job.get(), child.hProcess);
  ResumeThread(child.hThread);

  DWORD code = 1;
  WaitForSingleObject(child.hProcess, INFINITE);
  GetExitCodeProcess(child.hProcess, &code);
  set_limits(job, 0);  // what the command left running in the background lives on
  ExitProcess(code);
}

}  // namespace paths_align::os
