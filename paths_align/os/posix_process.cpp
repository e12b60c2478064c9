#include <fcntl.h>
#include <pwd.h>
#include <unistd.h>

#include <array>
#include <boost/filesystem/directory.hpp>
#include <boost/filesystem/operations.hpp>
#include <csignal>
#include <cstdlib>

#include "os/posix_file.h"
#include "os/process.h"

#if defined(__GLIBC__)
#include <malloc.h>
#endif

namespace paths_align::os {
namespace {

namespace fs = boost::filesystem;

constexpr std::array kInterrupts{SIGINT, SIGTERM, SIGHUP};
std::atomic<bool> interrupted{false};
bool is_standalone = false;
std::atomic<int> caught_signal{SIGINT};

extern "C" void note_interrupt(int signal) {
  caught_signal = signal;
  interrupted = true;
}

extern "C" void do_nothing(int /*signal*/) {}

// Leaves an ignored signal ignored, as `nohup` and background jobs expect.
void handle(int signal, void (*handler)(int)) {
  struct sigaction action {};
  if (::sigaction(signal, nullptr, &action) != 0 || action.sa_handler == SIG_IGN) return;
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  ::sigaction(signal, &action, nullptr);
}

void handle_interrupts(void (*handler)(int)) {
  for (const int signal : kInterrupts) handle(signal, handler);
}

int descriptor(Stream stream) { return stream == Stream::out ? STDOUT_FILENO : STDERR_FILENO; }

}  // namespace

std::optional<std::string> environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

std::string current_directory() {
  boost::system::error_code error;
  std::string path = fs::current_path(error).string();
  if (error) posix::fail("find", "the current folder", error.value());
  return path;
}

std::optional<std::string> home_directory() {
  if (auto home = environment("HOME"); home && !home->empty()) return home;
  return account_home();
}

std::string absolute_path(const std::string& path) {
  fs::path result = path.starts_with('/') ? "/" : current_directory();
  for (const fs::path& name :
       fs::path(path.substr(std::min(path.find_first_not_of('/'), path.size())))) {
    if (name == "..") {
      boost::system::error_code ignored;
      if (fs::is_symlink(result, ignored)) {
        result = native_file_system().real_path(result.string()).value_or(result.string());
      }
      if (result.has_relative_path()) result = result.parent_path();
    } else if (name != "." && !name.empty()) {
      result /= name;
    }
  }
  return result.string();
}

std::vector<std::string> local_drives() { return {}; }

void declare_standalone() {
  is_standalone = true;
#if defined(__GLIBC__)
  // A thread's heap would grow page by page, and each such call holds up the other threads.
  ::mallopt(M_TOP_PAD, 4 << 20);
#endif
}

bool would_drop_own_locks(const std::string& path) {
  struct stat wanted {};
  if (is_standalone || ::stat(path.c_str(), &wanted) != 0) return false;
  boost::system::error_code error;
  for (fs::directory_iterator entry("/dev/fd", error), end; !error && entry != end;
       entry.increment(error)) {
    const int number = std::atoi(entry->path().filename().c_str());
    struct stat held {};
#if defined(__linux__)
    // By name: using a descriptor that another thread may be opening or closing is a race.
    const int result = ::stat(entry->path().c_str(), &held);
#else
    const int result = ::fstat(number, &held);
#endif
    if (result != 0 || held.st_dev != wanted.st_dev || held.st_ino != wanted.st_ino) continue;
    // Another thread of this run may be reading a hard link to the file. We open files with
    // O_NONBLOCK, and SQLite does not.
    const int flags = ::fcntl(number, F_GETFL);
    if (flags >= 0 && (flags & O_NONBLOCK) == 0) return true;
  }
  return false;
}

bool is_locked_elsewhere(const std::string& path) {
  const int file = ::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (file < 0) return false;
  struct flock whole_file {};
  whole_file.l_type = F_WRLCK;
  whole_file.l_whence = SEEK_SET;
  const bool is_locked = ::fcntl(file, F_GETLK, &whole_file) == 0 && whole_file.l_type != F_UNLCK;
  ::close(file);
  return is_locked;
}

std::string path_for_library(const std::string& path) { return path; }

std::vector<std::string> arguments(int argc, char** argv) {
  return {argv + (argc > 0 ? 1 : 0), argv + argc};
}

bool is_terminal(Stream stream) {
  return ::isatty(descriptor(stream)) != 0 && environment("TERM") != "dumb";
}

bool write(Stream stream, std::string_view text) {
  while (!text.empty()) {
    const ssize_t count = posix::retry_interrupted(
        [&] { return ::write(descriptor(stream), text.data(), text.size()); });
    if (count < 0) return false;
    text.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

const std::atomic<bool>& catch_interrupts() {
  handle_interrupts(note_interrupt);
  handle(SIGXFSZ, do_nothing);  // a write past `ulimit -f` then fails like one to a full disk
  return interrupted;
}

void exit_interrupted() {
  handle_interrupts(SIG_DFL);
  ::raise(caught_signal);
  std::_Exit(128 + caught_signal);  // process 1 of a container cannot signal itself
}

void become(const std::vector<std::string>& command) {
  handle_interrupts(SIG_DFL);
  if (interrupted) exit_interrupted();
  ::execvp(command.front().c_str(), posix::argv_of(command).data());
  posix::fail("run", command.front());
}

}  // namespace paths_align::os
