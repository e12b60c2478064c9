#include "select/glob.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <tuple>
#include <utility>

#include "match/ascii.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/text.h"

namespace paths_align::selection {
namespace {

constexpr std::size_t kNone = std::string_view::npos;

// Removes one character and returns its bytes as a number, which sorts as its code point does.
std::uint32_t take_character(std::string_view& text) {
  std::uint32_t value = 0;
  std::size_t size = 0;
  do {
    value = value << 8 | static_cast<unsigned char>(text[size++]);
  } while (size < std::min<std::size_t>(text.size(), 4) && (text[size] & 0xc0) == 0x80);
  text.remove_prefix(size);
  return value;
}

std::uint32_t take_literal(std::string_view& pattern) {
  if (pattern.size() > 1 && pattern.front() == '\\') pattern.remove_prefix(1);
  return take_character(pattern);
}

bool in_range(std::uint32_t c, std::uint32_t low, std::uint32_t high) {
  const bool is_letter = (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
  const std::uint32_t other_case = is_letter ? c ^ 0x20 : c;
  return (c >= low && c <= high) || (other_case >= low && other_case <= high);
}

// Removes a leading `[:digit:]` or the like, and says whether `c` is in it.
std::optional<bool> take_named_class(std::string_view& pattern, std::uint32_t c) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kClasses{
      {{"[:digit:]", "09"},
       {"[:alpha:]", "az"},
       {"[:alnum:]", "09az"},
       {"[:lower:]", "az"},
       {"[:upper:]", "az"},
       {"[:xdigit:]", "09af"},
       {"[:space:]", "\t\r  "}}};
  for (auto [name, ranges] : kClasses) {
    if (!pattern.starts_with(name)) continue;
    pattern.remove_prefix(name.size());
    for (; !ranges.empty(); ranges.remove_prefix(2)) {
      if (in_range(c, static_cast<unsigned char>(ranges[0]),
                   static_cast<unsigned char>(ranges[1]))) {
        return true;
      }
    }
    return false;
  }
  return std::nullopt;
}

// Removes a `[...]` and says whether `c` is in it. Nothing if it is never closed.
std::optional<bool> take_class(std::string_view& pattern, std::uint32_t c) {
  pattern.remove_prefix(1);
  const bool negated = pattern.starts_with('!') || pattern.starts_with('^');
  if (negated) pattern.remove_prefix(1);
  bool found = false;
  for (bool first = true; !pattern.empty(); first = false) {
    if (!first && pattern.front() == ']') {
      pattern.remove_prefix(1);
      return found != negated;
    }
    if (const std::optional<bool> named = take_named_class(pattern, c)) {
      found = found || *named;
      continue;
    }
    const std::uint32_t low = take_literal(pattern);
    std::uint32_t high = low;
    if (pattern.size() > 1 && pattern[0] == '-' && pattern[1] != ']') {
      pattern.remove_prefix(1);
      high = take_literal(pattern);
    }
    found = found || in_range(c, low, high);
  }
  return std::nullopt;
}

bool take_one(std::string_view& pattern, std::uint32_t c) {
  if (pattern.front() == '[') return take_class(pattern, c).value_or(false);
  const bool any = pattern.front() == '?';
  const std::uint32_t literal = take_literal(pattern);
  return any || in_range(c, literal, literal);
}

// Only the last `*` is ever given more, so the time is at most quadratic.
bool name_matches(std::string_view pattern, std::string_view name) {
  std::optional<std::pair<std::string_view, std::string_view>> star;
  while (!name.empty()) {
    if (pattern.starts_with('*')) {
      pattern.remove_prefix(1);
      // Most patterns end like `*.json`, and every file meets them.
      if (std::ranges::all_of(pattern, match::is_portable))
        return ends_with_ignoring_case(name, pattern);
      star.emplace(pattern, name);
    } else if (pattern.empty() || !take_one(pattern, take_character(name))) {
      if (!star) return false;
      take_character(star->second);
      std::tie(pattern, name) = *star;
    }
  }
  return pattern.find_first_not_of('*') == kNone;
}

// The same, one level up: `**` is to names what `*` is to characters.
bool path_matches(const std::vector<std::string>& pattern, std::string_view path) {
  std::size_t at = 0;
  std::optional<std::pair<std::size_t, std::string_view>> star;
  while (!path.empty()) {
    if (at < pattern.size() && pattern[at] == "**") {
      star.emplace(++at, path);
    } else if (at == pattern.size() || !name_matches(pattern[at++], take_until(path, '/'))) {
      if (!star) return false;
      take_until(star->second, '/');
      std::tie(at, path) = *star;
    }
  }
  return at == pattern.size();
}

bool is_well_formed(std::string_view name) {
  if (name.empty() || name == "." || name == "..") return false;
  while (!name.empty()) {
    if (name.front() != '[') {
      take_literal(name);
    } else if (!take_class(name, 0).has_value()) {
      return false;
    }
  }
  return true;
}

}  // namespace

GlobSet::GlobSet(const std::vector<std::string>& patterns) {
  for (const std::string& pattern : patterns) {
    std::string_view text = pattern;
    Glob& glob = globs_.emplace_back();
    while (text.ends_with(' ') && !text.ends_with("\\ ")) text.remove_suffix(1);
    glob.negated = text.starts_with('!');
    if (glob.negated) text.remove_prefix(1);
    glob.folders_only = text.ends_with('/');
    if (glob.folders_only) text.remove_suffix(1);
    glob.anchored = text.find('/') != kNone;
    if (text.starts_with('/') || text.starts_with("./")) take_until(text, '/');
    for (const std::string_view name : split(text, '/')) glob.names.emplace_back(name);
    if (!std::ranges::all_of(glob.names, is_well_formed)) {
      throw Failure(ProblemKind::config,
                    "the glob \"" + pattern +
                        "\" can match nothing. Write it as in .gitignore, with no empty "
                        "name, `..` or unclosed `[`");
    }
    if (glob.names.back() == "**") glob.names.emplace_back("*");  // `a/**` is not `a` itself
    const auto letter = [](char c) { return match::is_alnum(c) ? match::to_lower(c) : '\0'; };
    glob.first = letter(glob.names.back().front());
    glob.last = letter(glob.names.back().back());
  }
}

std::optional<bool> GlobSet::verdict(std::string_view path, bool is_folder) const {
  const std::string_view name = name_of(path);
  const char first = match::to_lower(match::byte_at(name, 0));
  const char last = match::to_lower(match::byte_at(name, name.size() - 1));
  for (auto glob = globs_.rbegin(); glob != globs_.rend(); ++glob) {
    if (glob->folders_only && !is_folder) continue;
    if ((glob->last != 0 && glob->last != last) || (glob->first != 0 && glob->first != first))
      continue;
    if (path_matches(glob->names, glob->anchored ? path : name)) return !glob->negated;
  }
  return std::nullopt;
}

bool GlobSet::covers(std::string_view path, bool is_folder) const {
  for (; !path.empty(); path = parent_of(path), is_folder = true) {
    if (const std::optional<bool> found = verdict(path, is_folder)) return *found;
  }
  return false;
}

bool GlobSet::may_match_below(std::string_view folder) const {
  return std::ranges::any_of(globs_, [&](const Glob& glob) {
    if (glob.negated || !glob.anchored) return !glob.negated;
    std::string_view rest = folder;
    for (const std::string& name : glob.names) {
      if (name == "**" || rest.empty()) return true;
      if (!name_matches(name, take_until(rest, '/'))) return false;
    }
    return false;
  });
}

std::string glob_for(std::string_view path) {
  std::string glob = "/";
  for (const char c : path) {
    if (c == '*' || c == '?' || c == '[' || c == '\\') glob += '\\';
    glob += c;
  }
  return glob;
}

}  // namespace paths_align::selection
