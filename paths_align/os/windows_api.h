#pragma once

#include <windows.h>

#include <chrono>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "os/file_system.h"

// What the rest of the Windows back end shares: text, paths, errors and handles.
namespace paths_align::os::windows {

// A file name may hold half a surrogate pair. It survives the round trip, as three bytes.
std::wstring widen(std::string_view text);
std::string narrow(std::wstring_view text);

// The `\\?\` form, which has no limit of 260 characters and keeps a name's trailing dots.
std::wstring extended_path(const std::string& path);
// Without `\\?\` or `\??\`, where the path has an everyday form.
std::wstring plain_path(std::wstring path);
// Resolves against the current directory, by the rules that a user's shell follows.
std::wstring full_path(const std::wstring& path);

// Of a command line, with the program first.
std::vector<std::string> words_of(const std::wstring& line);

Cause cause_of(DWORD error);
[[noreturn]] void fail(std::string_view operation, const std::string& path,
                       DWORD error = GetLastError());

inline DWORD error_unless(BOOL succeeded) { return succeeded ? ERROR_SUCCESS : GetLastError(); }

// Calls a function of the GetCurrentDirectoryW kind until the buffer is large enough.
// Empty if it fails.
template <typename Call>
std::wstring read_text(Call call) {
  std::wstring text(MAX_PATH, L'\0');
  for (;;) {
    const DWORD size = call(text.data(), static_cast<DWORD>(text.size()));
    const bool fits = size < text.size();
    text.resize(fits ? size : size + 1);
    if (fits) return text;
  }
}

// Virus scanners and indexers hold a file for a moment. `attempt` returns an error code.
template <typename Attempt>
DWORD retry_while_busy(Attempt attempt) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  for (DWORD pause = 1;; pause = pause < 64 ? pause * 2 : pause) {
    const DWORD error = attempt();
    if (cause_of(error) != Cause::busy || std::chrono::steady_clock::now() > deadline) return error;
    Sleep(pause);
  }
}

class Handle {
 public:
  Handle() = default;
  // Takes the result of the call just made, and that call's error if there is no handle.
  explicit Handle(HANDLE handle)
      : handle_(handle == INVALID_HANDLE_VALUE ? nullptr : handle),
        error_(error_unless(handle_ != nullptr)) {}
  Handle(Handle&& other) noexcept : handle_(other.release()), error_(other.error_) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(handle_, other.handle_);
    error_ = other.error_;
    return *this;
  }
  ~Handle() {
    if (handle_ != nullptr) CloseHandle(handle_);
  }

  explicit operator bool() const { return handle_ != nullptr; }
  HANDLE get() const { return handle_; }
  HANDLE release() { return std::exchange(handle_, nullptr); }
  DWORD error() const { return error_; }

 private:
  HANDLE handle_ = nullptr;
  DWORD error_ = ERROR_INVALID_HANDLE;
};

inline constexpr DWORD kShareAll = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;
inline constexpr DWORD kNoFollow = FILE_FLAG_OPEN_REPARSE_POINT;

// Opens an existing file or directory, once.
Handle open_handle(const std::wstring& path, DWORD access, DWORD flags, DWORD share = kShareAll);

// A Windows program gets one string, and splits it itself.
struct Invocation {
  std::wstring program;
  std::wstring command_line;
};

// Finds the command as cmd.exe would, and quotes its arguments so that they arrive unchanged.
// Throws os::Error if there is no such program, or no way to pass an argument.
Invocation prepare_command(const std::vector<std::string>& command);

}  // namespace paths_align::os::windows
