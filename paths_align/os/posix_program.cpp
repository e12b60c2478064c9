#include <fcntl.h>
#include <poll.h>
#include <pwd.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "os/posix_file.h"
#include "os/process.h"

#if defined(__APPLE__)
#include <crt_externs.h>
#define environ (*_NSGetEnviron())
#endif

namespace paths_align::os {
namespace {

// Its other two streams lead nowhere. Closes `output`.
pid_t start_program(const std::vector<std::string>& command, posix::Descriptor output) {
  const std::vector<char*> argv = posix::argv_of(command);
  posix_spawn_file_actions_t streams;
  ::posix_spawn_file_actions_init(&streams);
  ::posix_spawn_file_actions_adddup2(&streams, output.get(), STDOUT_FILENO);
  ::posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  ::posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const int error = ::posix_spawn(&child, argv[0], &streams, nullptr, argv.data(), environ);
  ::posix_spawn_file_actions_destroy(&streams);
  if (error != 0) posix::fail("run", command.front(), error);
  return child;
}

}  // namespace

std::vector<char*> posix::argv_of(const std::vector<std::string>& command) {
  std::vector<char*> argv(command.size() + 1);
  std::ranges::transform(command, argv.begin(),
                         [](auto& word) { return const_cast<char*>(word.c_str()); });
  return argv;
}

std::optional<std::string> account_home() {
  std::array<char, 4096> buffer{};
  passwd entry{};
  passwd* found = nullptr;
  ::getpwuid_r(::geteuid(), &entry, buffer.data(), buffer.size(), &found);
  return found != nullptr ? std::optional<std::string>(found->pw_dir) : std::nullopt;
}

std::string output_of(const std::vector<std::string>& command) {
  constexpr int kPatienceInMilliseconds = 5000;
  constexpr std::size_t kMostBytes = 1 << 24;
  std::array<int, 2> ends{};
  if (::pipe(ends.data()) != 0) posix::fail("run", command.front());
  for (const int end : ends) ::fcntl(end, F_SETFD, FD_CLOEXEC);
  const posix::Descriptor input(ends[0]);
  const pid_t child = start_program(command, posix::Descriptor(ends[1]));

  std::string output;
  std::array<char, 4096> buffer{};
  pollfd waiting{input.get(), POLLIN, 0};
  ssize_t count = -1;
  while (output.size() < kMostBytes && posix::retry_interrupted([&] {
                                         return ::poll(&waiting, 1, kPatienceInMilliseconds);
                                       }) > 0) {
    count = ::read(input.get(), buffer.data(), buffer.size());
    if (count <= 0) break;
    output.append(buffer.data(), static_cast<std::size_t>(count));
  }
  if (count != 0) ::kill(child, SIGKILL);
  posix::retry_interrupted([&] { return ::waitpid(child, nullptr, 0); });
  if (count != 0) posix::fail("run", command.front(), ETIMEDOUT);
  return output;
}

}  // namespace paths_align::os
