#include "match/ascii.h"
#include "os/process.h"
#include "select/location.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/lists.h"
#include "support/text.h"

// What users type: paths, and where the root is.
namespace paths_align::selection {
namespace {

using match::Path;

bool is_root(os::FileSystem& fs, const Path& folder) {
  try {
    return fs.exists(join(folder.text(), kConfigName)) ||
           folder_exists(fs, folder.joined("workspace/agents"));
  } catch (const os::Error& error) {
    if (error.cause() != os::Cause::denied) throw;
    return false;
  }
}

// Nothing if the text is no URL. One letter before the colon is a drive.
std::optional<Path> path_in_url(std::string_view text) {
  const auto is_in_scheme = [](char c) {
    return match::is_letter(c) || match::is_one_of(c, "0123456789+-.");
  };
  const std::string_view scheme = text.substr(0, match::skip_while(text, 0, is_in_scheme));
  const std::string_view rest = text.substr(scheme.size());
  if (equal_ignoring_case(scheme, "file") && rest.starts_with(":/")) {
    if (std::optional<Path> path = match::whole_path(text)) return path;
    throw Failure(ProblemKind::usage,
                  std::string(text) + " names no folder. Give the folder's path");
  }
  if (scheme.size() < 2 || !match::is_letter(scheme[0]) || !rest.starts_with("://"))
    return std::nullopt;
  throw Failure(ProblemKind::usage,
                std::string(text) +
                    " is a URL, and only paths can be rewritten. Give a folder's path, "
                    "or a file: URL");
}

// `//host/share`, unless this is POSIX and that is a doubled slash before a real `/host`.
bool is_share_with_slashes(std::string_view text) {
  if (!text.starts_with("//") || text.starts_with("///") || text.starts_with("//?/")) return false;
  std::string_view rest = text.substr(2);
  if (!Path::parse("\\\\" + std::string(rest))) return false;
  const std::optional<Path> host = Path::parse("/" + std::string(take_until(rest, '/')));
  return os::is_windows() || !host || !may_exist(os::native_file_system(), *host);
}

// No Windows name can hold a quote. One arrives when a shell reads the `\"` that ends
// "E:\My Pictures\" as an escaped quote, and then the next arguments come with it.
void refuse_quote_in_windows_path(const std::string& text) {
  const std::size_t quote = text.find('"');
  if (quote == std::string::npos) return;
  const std::optional<Path> before = Path::parse(std::string_view(text).substr(0, quote));
  if (!os::is_windows() && !(before && before->is_windows())) return;
  throw Failure(ProblemKind::usage,
                text +
                    " holds a quote, which no Windows path can. A backslash just before a "
                    "closing quote makes the shell pass that quote on, with the arguments "
                    "after it. Leave out the trailing backslash");
}

}  // namespace

Path typed_path(std::string_view text) {
  if (text.empty() || text.find('\0') != std::string_view::npos) {
    throw Failure(ProblemKind::usage, "a path is empty or holds a NUL. Give a folder's path");
  }
  std::string path(text);
  if (const std::optional<Path> named = path_in_url(text)) return *named;
  if (is_share_with_slashes(text)) path.replace(0, 2, "\\\\");
  refuse_quote_in_windows_path(path);
  if (!os::is_windows() && text.size() > 2 && text[0] != '/' && Path::parse(text.substr(0, 2)) &&
      text[2] != '/' && text[2] != '\\') {
    throw Failure(ProblemKind::usage,
                  path +
                      " looks like a Windows path whose backslashes the shell took. "
                      "Put it in single quotes, or write ./" +
                      path);
  }
  if (text == "~" || text.starts_with("~/") || (os::is_windows() && text.starts_with("~\\"))) {
    const std::optional<std::string> home = os::home_directory();
    if (!home)
      throw Failure(ProblemKind::usage, "there is no home folder for ~. Give the path in full");
    path = *home + path.substr(1);
  }
  std::optional<Path> parsed = Path::parse(path);
  // The OS knows best what `..` means after a link.
  if (!parsed || (is_native(*parsed) && contains(path, ".."))) {
    parsed = Path::parse(os::absolute_path(path));
  }
  if (!parsed)
    throw Failure(ProblemKind::usage, path + " is not a folder's path. Give an absolute one");
  return *parsed;
}

Path path_in_shell(os::FileSystem& fs, std::string_view text) {
  Path real = typed_path(text);
  const std::optional<Path> shown = Path::parse(os::environment("PWD").value_or(""));
  if (!shown || !is_native(*shown) || Path::parse(text) || text.starts_with('~')) return real;
  // PWD may be inherited and stale, and `..` may lead elsewhere after a link.
  const Path guess = shown->joined(with_slashes(std::string(text)));
  const std::size_t missing =
      real.names().size() - typed_path(nearest_folder(fs, real.text())).names().size();
  const bool is_same =
      missing < guess.names().size() &&
      same_folder(fs, guess.without_last(missing), real.without_last(missing)) &&
      guess.moved(guess.without_last(missing), real.without_last(missing))->same_as(real);
  return is_same ? guess : real;
}

Path path_on_disk(os::FileSystem& fs, const Path& path) {
  if (!is_native(path)) return path;
  std::string root = path.without_last(path.names().size()).text();
  if (match::is_letter(root[0])) root[0] = static_cast<char>(root[0] & ~0x20);
  Path spelled = Path::parse(root).value_or(path);
  for (std::string name : path.names()) {
    try {
      const bool exists = fs.exists(join(spelled.text(), name));
      const auto entries = exists ? fs.list(spelled.text()) : std::vector<os::DirectoryEntry>();
      auto entry = std::ranges::find(entries, name, &os::DirectoryEntry::name);
      if (entry == entries.end()) {
        entry = std::ranges::find_if(
            entries, [&](const auto& each) { return match::same_name(each.name, name, true); });
      }
      if (entry != entries.end()) name = entry->name;
    } catch (const os::Error&) {  // NOLINT(bugprone-empty-catch): a closed folder tells nothing
    }
    spelled = spelled.joined(name);
  }
  return spelled;
}

Path find_root(os::FileSystem& fs, const std::string& given, const std::string& start) {
  const std::string named =
      given.empty() ? os::environment("PATHS_ALIGN_ROOT").value_or("") : given;
  if (!named.empty()) {
    Path root = typed_path(named);
    if (folder_exists(fs, root)) return root;
    throw Failure(ProblemKind::config, "the root " + root.text() + " is not a folder. Correct " +
                                           (given.empty() ? "PATHS_ALIGN_ROOT" : "--root"));
  }

  const Path first = typed_path(start.empty() ? "." : start);
  const std::optional<Path> home = home_folder();
  for (Path folder = first; is_native(folder); folder = folder.without_last(1)) {
    if (is_root(fs, folder)) return folder;
    if (folder.names().empty() || (home && same_folder(fs, folder, *home))) break;
  }
  throw Failure(ProblemKind::config,
                "no root found: no folder at or above " + first.text() +
                    " holds .paths_align.json or workspace/agents. Run inside the "
                    "repository, or pass --root");
}

}  // namespace paths_align::selection
