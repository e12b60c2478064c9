#include "doctor/appearance.h"

#include <algorithm>
#include <initializer_list>

#include "match/ascii.h"
#include "store/input.h"
#include "support/lists.h"

namespace paths_align::doctor_detail {
namespace {

using Words = std::initializer_list<std::string_view>;
constexpr std::size_t kMostNames = 128;

bool contains_any(std::string_view text, Words parts) {
  return std::any_of(parts.begin(), parts.end(),
                     [&](std::string_view part) { return contains(text, part); });
}

// Empty if the text does not end in one.
std::string_view extension_of(std::string_view text) {
  const std::size_t dot = text.rfind('.');
  if (dot == std::string_view::npos) return {};
  const std::string_view ending = text.substr(dot + 1);
  const bool plausible = ending.size() <= 12 &&
                         std::all_of(ending.begin(), ending.end(), match::is_alnum) &&
                         std::any_of(ending.begin(), ending.end(), match::is_letter);
  return plausible ? ending : std::string_view();
}

// Cuts `a.py:12:5: error`, `a.py::test` and `a.py#L12` down to `a.py`.
std::string_view without_position(std::string_view text) {
  for (std::size_t at = text.find_first_of(":#"); at != std::string_view::npos;
       at = text.find_first_of(":#", at + 1)) {
    const char next = match::byte_at(text, at + 1);
    const bool follows = text[at] == '#' ? next == 'L' : match::is_digit(next) || next == ':';
    if (follows && !extension_of(text.substr(0, at)).empty()) return text.substr(0, at);
  }
  return text;
}

// `*.py`, `{id}`, `<name>`, `$HOME`, `%TEMP%`, `:id` or `...`.
bool is_pattern(std::string_view name) {
  const auto is_enclosed = [&](std::string_view open, char close) {
    return name.starts_with(open) && name.ends_with(close);
  };
  const auto is_variable = [](char c) { return match::is_upper(c) || c == '_'; };
  return name.starts_with('*') || name.ends_with('*') || name.starts_with(':') || name == "..." ||
         is_enclosed("{", '}') || is_enclosed("${", '}') || is_enclosed("<", '>') ||
         is_enclosed("%", '%') ||
         (name.starts_with('$') && std::all_of(name.begin() + 1, name.end(), is_variable));
}

bool names_a_file(std::string_view name) {
  const std::string_view extension = extension_of(name);
  return !extension.empty() && !contains_any(name, {"?", "@", "="}) &&
         !store::fits_any(extension, "html htm php aspx jsp css ico");
}

}  // namespace

std::optional<StoredPath> read_stored_path(std::string_view text) {
  // Behind a link, only the OS knows what `..` means.
  if (text.size() > kLongestPath || contains_any(text, {"/../", "\\..\\"})) return std::nullopt;
  std::optional<match::Path> path = match::whole_path(without_position(text));
  if (!path || path->names().size() > kMostNames) return std::nullopt;
  StoredPath stored{*path, match::is_separator(text.back())};

  const std::vector<std::string>& names = path->names();
  if (const auto pattern = std::find_if(names.begin(), names.end(), is_pattern);
      pattern != names.end()) {
    stored.path = path->without_last(static_cast<std::size_t>(names.end() - pattern));
    stored.is_folder = true;
  }
  const std::string_view top = names.empty() ? std::string_view() : names.front();
  if (path->is_windows()) {
    stored.is_remote = path->is_share();
  } else if (text.starts_with("//")) {
    // A comment, or else a share or an address without its scheme.
    if (names.size() < 2 || contains_any(top, {" "})) return std::nullopt;
    stored.is_remote = true;
  } else if (has_item(Words{"dev", "proc", "sys"}, top)) {
    return std::nullopt;  // what is in these comes and goes
  } else {
    stored.is_remote = has_item(Words{"net", "afs"}, top);  // the next name mounts that host
  }
  stored.is_certain =
      match::has_word_at(text, 0, "file:") || (!names.empty() && names_a_file(names.back()));
  return stored;
}

bool looks_like_prose(std::string_view name, bool is_first) {
  return name.starts_with(' ') || name.ends_with(' ') || name.ends_with(':') ||
         name.ends_with(" .") || name.ends_with(" ~") ||
         contains_any(name, {": ", " --", " && ", " | ", " > ", "; ", "?", "\t"}) ||
         (is_first && contains_any(name, {" ", "^", "\\", "[", "("}));
}

bool is_usual_route(std::string_view name) {
  const bool is_version = name.size() >= 2 && name[0] == 'v' && match::is_digit(name[1]);
  return is_version || has_item(Words{"api", "apis", "rest", "graphql", "rpc", "auth", "oauth",
                                      "static", "assets", "_next", ".well-known"},
                                name);
}

bool is_usual_top_folder(std::string_view name) {
  return has_item(Words{"Users", "Volumes", "Applications", "Library", "home", "media", "mnt",
                        "opt", "srv", "tmp", "usr", "var", "workspaces"},
                  name);
}

bool is_commonplace(std::string_view name) {
  return store::fits_any(
      name,
      "README README.md LICENSE Makefile CMakeLists.txt package.json "
      "pyproject.toml setup.py requirements.txt __init__.py .gitignore .git .env "
      ".venv node_modules src lib bin build docs tests");
}

}  // namespace paths_align::doctor_detail
