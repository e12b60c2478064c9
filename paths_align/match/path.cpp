#include "match/path.h"

#include <algorithm>

#include "match/ascii.h"
#include "match/escapes.h"
#include "match/unicode.h"

namespace paths_align::match {
namespace {

constexpr std::string_view kWindowsSeparators = "\\/";

// Removes the first name, and the separators before it, from `text`.
std::string_view take_name(std::string_view& text, std::string_view separators) {
  text.remove_prefix(std::min(text.find_first_not_of(separators), text.size()));
  const std::string_view name = text.substr(0, text.find_first_of(separators));
  text.remove_prefix(name.size());
  return name;
}

bool begins_with_drive(std::string_view text) {
  return is_letter(byte_at(text, 0)) && byte_at(text, 1) == ':' &&
         (text.size() == 2 || is_separator(text[2]));
}

// Removes the drive or the share of a Windows path from `text`; empty if there is neither.
std::string take_windows_root(std::string_view& text) {
  const std::size_t lead = skip_while(text, 0, is_separator);
  bool share = lead >= 2;
  if (share && byte_at(text, lead) == '?' && is_separator(byte_at(text, lead + 1))) {
    text.remove_prefix(skip_while(text, lead + 1, is_separator));
    share = has_word_at(text, 0, "unc") && is_separator(byte_at(text, 3));
    if (share) text.remove_prefix(3);
  }
  if (!share) {
    return begins_with_drive(text) ? std::string(take_name(text, kWindowsSeparators)) : "";
  }
  const std::string_view host = take_name(text, kWindowsSeparators);
  const std::string_view name = take_name(text, kWindowsSeparators);
  if (name.empty() || host == ".") return {};
  return std::string("\\\\").append(host).append("\\").append(name);
}

// `//host/share`, but neither a comment nor the repeated slashes of `///a` and `//a//b`.
bool is_share_with_slashes(std::string_view text) {
  if (!text.starts_with("//") || !is_alnum(byte_at(text, 2))) return false;
  const std::size_t slash = skip_while(text, 2, [](char c) { return is_portable(c) || c == '$'; });
  return byte_at(text, slash) == '/' && slash + 1 < text.size() && text[slash + 1] != '/';
}

// `text` is what follows `file:`.
std::optional<Path> uri_path(std::string_view text) {
  if (has_word_at(text, 0, "//localhost/")) text.remove_prefix(11);
  const std::string decoded = percent_decoded(text.substr(0, text.find_first_of("?#")));
  const std::size_t slashes = skip_all(decoded, 0, '/');
  const std::string rest = decoded.substr(slashes);
  if (begins_with_drive(rest)) return Path::parse(rest);
  if (slashes == 0) return std::nullopt;
  return Path::parse((slashes == 1 || slashes == 3 ? "/" : "\\\\") + rest);
}

}  // namespace

std::optional<Path> Path::parse(std::string_view text) {
  if (text.empty() || text.find('\0') != std::string_view::npos) return std::nullopt;
  Path path;
  if (text.front() == '/' && !text.starts_with("//?/")) {
    path.text_ = "/";
    path.append_all(text, "/");
    return path;
  }
  path.text_ = take_windows_root(text);
  if (path.text_.empty()) return std::nullopt;
  path.root_size_ = path.text_.size();
  if (!path.is_share()) path.text_ += '\\';
  path.append_all(text, kWindowsSeparators);
  return path;
}

bool Path::same_as(const Path& other) const {
  return names_.size() == other.names_.size() && contains(other);
}

bool Path::contains(const Path& other) const {
  const auto same = [this](std::string_view a, std::string_view b) {
    return same_name(a, b, is_windows());
  };
  return names_.size() <= other.names_.size() && same(root(), other.root()) &&
         std::equal(names_.begin(), names_.end(), other.names_.begin(), same);
}

Path Path::without_last(std::size_t count) const {
  Path path = *this;
  while (count-- > 0) path.remove_last();
  return path;
}

Path Path::joined(std::string_view relative) const {
  Path path = *this;
  path.append_all(relative, is_windows() ? kWindowsSeparators : "/");
  return path;
}

std::optional<Path> Path::moved(const Path& from, const Path& to) const {
  if (!from.contains(*this)) return std::nullopt;
  Path path = to;
  for (std::size_t i = from.names_.size(); i < names_.size(); ++i) path.append(names_[i]);
  return path;
}

std::string_view Path::root() const { return std::string_view(text_).substr(0, root_size_); }

void Path::append(std::string_view name) {
  if (!names_.empty() || is_share()) text_ += is_windows() ? '\\' : '/';
  text_ += name;
  names_.emplace_back(name);
}

void Path::append_all(std::string_view relative, std::string_view separators) {
  while (!relative.empty()) {
    const std::string_view name = take_name(relative, separators);
    if (name == "..") {
      remove_last();
    } else if (!name.empty() && name != ".") {
      append(name);
    }
  }
}

void Path::remove_last() {
  if (names_.empty()) return;
  const bool keeps_separator = names_.size() == 1 && !is_share();
  text_.resize(text_.size() - names_.back().size() - (keeps_separator ? 0 : 1));
  names_.pop_back();
}

bool same_name(std::string_view a, std::string_view b, bool windows) {
  if (a == b) return true;
  if (std::ranges::all_of(a, is_ascii) && std::ranges::all_of(b, is_ascii))
    return windows && std::ranges::equal(a, b, {}, to_lower, to_lower);
  return comparison_key(a, windows) == comparison_key(b, windows);
}

bool begins_like_path(std::string_view text) {
  return text.starts_with('/') || text.starts_with("\\\\") || begins_with_drive(text) ||
         has_word_at(text, 0, "file:");
}

std::optional<Path> whole_path(std::string_view text) {
  if (std::any_of(text.begin(), text.end(), is_line_break)) return std::nullopt;
  if (is_share_with_slashes(text)) return Path::parse("\\\\" + std::string(text.substr(2)));
  return has_word_at(text, 0, "file:") ? uri_path(text.substr(5)) : Path::parse(text);
}

}  // namespace paths_align::match
