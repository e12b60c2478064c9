#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// What differs between systems, as values. The library takes them from its FileSystem, so a test
// can apply one system's rules on another.
namespace paths_align::os {

struct System {
  std::string_view name;  // as profiles spell it; it chooses the conventions for folders and names
  bool folders_hand_down_group = false;  // each one, and not only those that ask for it
  bool holds_used_folders = false;       // none can be renamed while a process works in it
};

inline constexpr System kLinux{.name = "linux"};
inline constexpr System kMacos{.name = "macos", .folders_hand_down_group = true};
inline constexpr System kWindows{.name = "windows", .holds_used_folders = true};

#if defined(_WIN32)
inline constexpr System kThisSystem = kWindows;
#elif defined(__APPLE__)
inline constexpr System kThisSystem = kMacos;
#else
inline constexpr System kThisSystem = kLinux;
#endif

// What the system does not tell, as of another user's process, is empty or 0.
struct Process {
  std::uint32_t id = 0;
  bool is_this_one = false;
  std::string program;  // its file
  std::vector<std::string> arguments;
  std::string folder;
  // Ids are used again, so its start tells one process from another. Linux gives it in ticks since
  // the boot, and the others in nanoseconds since 1970.
  std::string start_ticks;
  std::int64_t started = 0;
};

// All that are running, or only the one with this id.
std::vector<Process> running_processes(std::uint32_t only);

// Only macOS has this: whether any process has the file with this identity open for writing.
bool has_writer(std::uint64_t device, std::uint64_t id);

}  // namespace paths_align::os
