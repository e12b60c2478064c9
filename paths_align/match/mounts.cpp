#include "match/mounts.h"

#include <array>

#include "match/ascii.h"

namespace paths_align::match {
namespace {

// Where Git Bash, WSL, Cygwin and Docker Desktop put the drives.
constexpr auto kDriveMounts = std::to_array<std::string_view>(
    {"/", "/mnt/", "/cygdrive/", "/host_mnt/", "/mnt/host/", "/run/desktop/mnt/host/"});
// Where Docker Desktop puts the folders of macOS and Linux.
constexpr std::string_view kPosixMount = "/host_mnt";
constexpr auto kWslHosts = std::to_array<std::string_view>({"\\wsl$", "\\wsl.localhost"});

// Where the host ends if it is WSL; else 0.
std::size_t wsl_host_end(const PathView& path) {
  for (const std::string_view host : kWslHosts) {
    std::size_t offset = 1;
    std::size_t same = 1;
    for (; same < host.size(); ++same) {
      const CodePoint c = path.read(offset);
      if (c.value >= 0x80 || to_lower(static_cast<char>(c.value)) != host[same]) break;
      offset += c.size;
    }
    if (same == host.size() && path.read(offset).value == '/') return offset;
  }
  return 0;
}

// The start of a share's path in neutral form, up to the offset `end`.
std::string share_up_to(const PathView& path, std::size_t end) {
  std::string out = "\\";
  for (std::size_t offset = 1; offset < end;) {
    const CodePoint c = path.read(offset);
    append_utf8(out, c.value);
    offset += c.size;
  }
  return out;
}

char drive_letter_under(std::string_view mount, const PathView& path) {
  std::size_t offset = 0;
  for (std::size_t i = 0; i < mount.size(); ++i) offset += path.read(offset).size;
  return static_cast<char>(path.read(offset).value);
}

}  // namespace

std::vector<MountedPath> names_of_folder(std::string_view neutral) {
  std::vector<MountedPath> names = {{std::string(neutral), {}}};
  const Root root = root_of(neutral);
  if (root == Root::drive) {
    for (const std::string_view mount : kDriveMounts) {
      names.push_back({std::string(mount).append(1, neutral[0]).append(neutral.substr(2)), mount});
    }
  } else if (root == Root::posix) {
    if (!neutral.empty()) names.push_back({std::string(kPosixMount).append(neutral), kPosixMount});
  } else if (const std::size_t end = wsl_host_end({.head = neutral}); end > 0) {
    const std::string_view other = kWslHosts[end == kWslHosts[0].size() ? 1 : 0];
    names.push_back({std::string(other).append(neutral.substr(end)), {}});
  }
  return names;
}

std::size_t wsl_root_end(const PathView& path) {
  std::size_t offset = root_of(path.head) == Root::share ? wsl_host_end(path) : 0;
  if (offset == 0) return 0;
  for (CodePoint c = path.read(offset); c.size > 0;) {
    offset += c.size;
    c = path.read(offset);
    if (c.value == '/') return offset;
    if (c.value < 0x80 && !is_portable(static_cast<char>(c.value))) break;
  }
  return 0;
}

void name_alike(std::string_view to, std::string_view from, std::string_view mount,
                const PathView& stored, std::string& out) {
  out = to;
  const Root root = root_of(to);
  if (root != root_of(from)) return;
  if (root == Root::posix) {
    out.insert(0, mount);
    if (const std::size_t end = wsl_root_end(stored)) out.insert(0, share_up_to(stored, end));
  } else if (root == Root::share) {
    const std::size_t new_host = wsl_host_end({.head = to});
    const std::size_t host = new_host > 0 ? wsl_host_end(stored) : 0;
    if (host > 0) out.replace(0, new_host, share_up_to(stored, host));
  } else if (!mount.empty()) {
    out.replace(0, 2, 1, in_case_of(drive_letter_under(mount, stored), to.front()));
    out.insert(0, mount);
  }
}

}  // namespace paths_align::match
