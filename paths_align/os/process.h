#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "os/system.h"

// The process and its surroundings. All text is UTF-8.
namespace paths_align::os {

constexpr bool is_windows() { return kThisSystem.name == kWindows.name; }
std::optional<std::string> environment(const char* name);
std::string current_directory();
std::optional<std::string> home_directory();
// Resolves `path` against the current directory. Follows no link, unless `..` comes after one.
std::string absolute_path(const std::string& path);
// The roots of the drives that are not on a network, such as `D:\`. None on POSIX.
std::vector<std::string> local_drives();
// Whether the program that calls this library has the file open, on a system where closing a second
// handle on it would drop the first one's locks.
bool would_drop_own_locks(const std::string& path);
// Whether another process holds a POSIX record lock, as SQLite's are, on any part of the file.
// False on Windows. Asking drops this process's own locks on the file.
bool is_locked_elsewhere(const std::string& path);
// An absolute path as a library needs it that passes it straight to the OS, perhaps with a short
// ending such as `-journal`. On Windows, a long one is given its extended form.
std::string path_for_library(const std::string& path);

// The rest is for the commands; the library calls none of it.

// From now on, would_drop_own_locks() knows without looking that there is no such program.
// It also tunes the heap, which only the owner of a process may do.
void declare_standalone();

// The command line without the program's name.
std::vector<std::string> arguments(int argc, char** argv);

enum class Stream { out, error };
// Whether the stream is a terminal that understands colour and cursor codes.
bool is_terminal(Stream stream);
// Unbuffered. False if the text could not be written.
bool write(Stream stream, std::string_view text);

// From now on, Ctrl-C and a request to terminate only set the returned flag.
const std::atomic<bool>& catch_interrupts();
// Ends the process as the caught interrupt would have.
[[noreturn]] void exit_interrupted();

// Runs the command, found on PATH, with this process's streams and its original signal handling,
// and ends with its exit code. Throws os::Error if it cannot be started.
[[noreturn]] void become(const std::vector<std::string>& command);

// Asks another program a question. Only POSIX has these.

// The home folder of the user's account, whatever HOME says.
std::optional<std::string> account_home();

// What the program prints. The first word is its absolute path. Throws os::Error if it cannot be
// started, or takes more than a few seconds.
std::string output_of(const std::vector<std::string>& command);

}  // namespace paths_align::os
