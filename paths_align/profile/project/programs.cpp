#include "profile/project/project.h"

#include <optional>
#include <vector>

#include "match/ascii.h"
#include "os/process.h"
#include "plan/fault.h"
#include "select/location.h"
#include "store/input.h"
#include "store/text/like_for_like.h"
#include "support/files.h"
#include "support/shell.h"
#include "support/text.h"

namespace paths_align::profile {
namespace {

struct RunPath {
  std::string folders;  // separated by `:`
  bool is_inherited;    // the older kind, which also serves the program's libraries
};

// Of a little-endian file; see elf(5). Fields are `word` bytes long unless a size is given.
std::optional<RunPath> run_path_of(store::Input& input) {
  constexpr std::uint64_t kDynamicSection = 6;
  constexpr std::uint64_t kRpath = 15;
  constexpr std::uint64_t kRunpath = 29;
  constexpr std::uint64_t kMostEntries = 4096;
  if (!input.head().starts_with("\177ELF") || match::byte_at(input.head(), 5) != 1)
    return std::nullopt;
  const std::size_t word = input.head()[4] == 2 ? 8 : 4;
  const auto bytes = [&](std::uint64_t offset, std::size_t size) {
    std::string text(size, '\0');
    if (offset < input.status().size) input.read(offset, text.data(), size);
    return text;
  };
  const auto number = [&](std::uint64_t offset, std::size_t size) {
    std::uint64_t value = 0;
    const std::string text = bytes(offset, size);
    while (size-- > 0) value = value << 8 | static_cast<unsigned char>(text[size]);
    return value;
  };
  const std::uint64_t sections = number(24 + 2 * word, word);
  const auto header = [&](std::uint64_t index) { return sections + index * (16 + 6 * word); };
  const auto start = [&](std::uint64_t index) {
    return number(header(index) + 8 + 2 * word, word);
  };

  const std::uint64_t count = number(36 + 3 * word, 2);
  std::uint64_t dynamic = 0;
  while (dynamic < count && number(header(dynamic) + 4, 4) != kDynamicSection) ++dynamic;
  for (std::uint64_t index = 0; dynamic < count && index < kMostEntries; ++index) {
    const std::uint64_t entry = start(dynamic) + index * 2 * word;
    const std::uint64_t tag = number(entry, word);
    if (tag == 0) break;
    if (tag != kRpath && tag != kRunpath) continue;
    const std::uint64_t strings = start(number(header(dynamic) + 8 + 4 * word, 4));
    const std::string text = bytes(strings + number(entry + word, word), 1 << 16);
    if (text.find('\0') == std::string::npos) break;
    return RunPath{text.substr(0, text.find('\0')), tag == kRpath};
  }
  return std::nullopt;
}

std::string patchelf_command(const RunPath& path, const Relocation& relocation,
                             const match::Path& file) {
  std::string folders;
  for (const std::string_view folder : split(path.folders, ':')) {
    const std::optional<match::Path> stored = match::Path::parse(folder);
    const bool moves = stored && !relocation.followed(*stored).same_as(*stored);
    folders.append(moves ? relocation.followed(*stored).text() : std::string(folder)) += ':';
  }
  if (!folders.empty()) folders.pop_back();
  // The loader has no escape for these two.
  if (folders == path.folders ||
      relocation.destination().text().find_first_of(":$") != folders.npos)
    return {};
  std::vector<std::string> words{"patchelf", "--set-rpath", folders, file.text()};
  if (path.is_inherited) words.insert(words.begin() + 1, "--force-rpath");
  return command_line(words, false);
}

// Go records how it built a program. A flag can name a program to run, so none is passed on, and a
// build that had any gets no command.
std::string go_command(std::string_view content, const match::Path& file) {
  constexpr std::string_view kStart = "\xE6\xD6\x18\xE6path\t";
  const std::size_t start = content.find(kStart);
  if (start == std::string_view::npos) return {};

  std::string_view lines = content.substr(start + kStart.size());
  lines = lines.substr(0, lines.find("\xF9\x32\x43\x31"));
  const std::string package(take_until(lines, '\n'));
  if (!store::text::is_portable_path(package) || !match::is_alnum(match::byte_at(package, 0)) ||
      package == "command-line-arguments" || package.ends_with(".test")) {
    return {};
  }
  std::vector<std::string> words{"env"};
  while (!lines.empty()) {
    std::string_view value = take_until(lines, '\n');
    if (take_until(value, '\t') != "build" || value == "-buildmode=exe" || value == "-compiler=gc")
      continue;
    const std::string name(take_until(value, '='));
    if (name.starts_with('-')) return {};
    if ((name == "GOOS" || name == "GOARCH" || name == "CGO_ENABLED") &&
        store::text::is_portable_path(value))
      words.push_back(name + '=' + std::string(value));
  }
  words.insert(words.end(), {"go", "build", "-o", file.text(), package});
  return command_line({"cd", file.without_last(1).text()}, false) + " && " +
         command_line(words, false);
}

bool lies_in_go_module(os::FileSystem& fs, const match::Path& project, match::Path path) {
  while (!path.same_as(project)) {
    path = path.without_last(1);
    if (selection::may_exist(fs, path.joined("go.mod"))) return true;
  }
  return false;
}

}  // namespace

std::string command_for_program(store::Input& input, const Relocation& relocation,
                                const match::Path& file) {
  std::string command;
  if (os::is_windows()) return command;
  plan::fault_of([&] {
    input.open_start(file.text());
    if (const std::optional<RunPath> path = run_path_of(input))
      command = patchelf_command(*path, relocation, relocation.after(file));
    const bool is_program = (input.status().mode & 0111) != 0;
    if (command.empty() && is_program && input.status().size <= store::kMaxDocumentSize &&
        lies_in_go_module(input.file_system(), relocation.folder(), file)) {
      command = go_command(input.bytes(), relocation.after(file));
    }
  });
  input.close();
  return command;
}

}  // namespace paths_align::profile
