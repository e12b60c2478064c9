#include "store/json/uri/uri_move.h"

#include <algorithm>
#include <span>
#include <utility>

#include "match/ascii.h"
#include "match/path.h"

namespace paths_align::store::json {
namespace {

constexpr std::string_view kFileUriStart = "file://";

bool has_drive(std::string_view uri_path) {
  return match::is_letter(match::byte_at(uri_path, 1)) && match::byte_at(uri_path, 2) == ':';
}

}  // namespace

std::optional<UriMove> UriMove::of(const UriObject& object, const match::Matcher& rules,
                                   match::Finder& finder) {
  if (object.is_elsewhere()) return std::nullopt;
  const std::string uri = object.file_uri();
  finder.reset(rules, uri);
  const std::span<const match::Finding> findings = finder.next();
  if (findings.empty() || !findings[0].replaces()) return std::nullopt;
  const match::Edit& edit = findings[0].head;
  const std::string_view rest = std::string_view(uri).substr(edit.end);
  if (edit.begin > kFileUriStart.size() || (!rest.empty() && rest[0] != '/')) return std::nullopt;
  const auto folder = match::whole_path(uri.substr(0, edit.begin) + edit.text + '/');
  if (!folder || (folder->is_windows() && object.is_in_wsl())) return std::nullopt;

  UriMove move;
  const auto escapes = static_cast<std::size_t>(std::count(rest.begin(), rest.end(), '%'));
  move.tail_ = object.path.substr(object.path.size() - (rest.size() - 2 * escapes));
  move.was_windows_ = has_drive(object.path) || uri[kFileUriStart.size()] != '/';
  move.is_windows_ = folder->is_windows();
  std::string& head = move.head_ = folder->text();
  if (move.is_windows_) std::replace(head.begin(), head.end(), '\\', '/');
  if (folder->is_share()) {
    const std::size_t host_end = head.find('/', 2);
    move.authority_ = head.substr(2, host_end - 2);
    head.erase(0, host_end);
  } else if (move.is_windows_) {
    head.insert(0, 1, '/');
    if (has_drive(object.path)) head[1] = match::in_case_of(object.path[1], head[1]);
  }
  if (head.ends_with('/') && !move.tail_.empty()) head.pop_back();
  return move;
}

std::optional<match::Finding> UriMove::edit_of(std::string_view key, std::string_view text) const {
  if (key == "fsPath" || key == "_fsPath") return edit_of_native_path(text);
  if (key == "authority") return match::Finding{{0, text.size(), authority_}};
  return match::Finding{{0, text.size() - tail_.size(), head_}};
}

std::optional<match::Finding> UriMove::edit_of_native_path(std::string_view text) const {
  if (text.size() <= tail_.size()) return std::nullopt;
  // On the same OS the separator stays: Windows writes even a path in WSL with backslashes.
  const std::size_t first = text.find_first_of("/\\");
  const char usual = is_windows_ ? '\\' : '/';
  const char separator = was_windows_ == is_windows_ && first < text.size() ? text[first] : usual;

  std::string head = authority_.empty() ? head_ : "//" + authority_ + head_;
  if (is_windows_ && authority_.empty()) {
    head.erase(0, 1);
    if (match::byte_at(text, 1) == ':') head[0] = match::in_case_of(text[0], head[0]);
  }
  std::replace(head.begin(), head.end(), '/', separator);
  const std::size_t head_size = text.size() - tail_.size();
  match::Finding finding{{0, head_size, std::move(head)}};
  for (std::size_t at = head_size; at < text.size(); ++at) {
    if (tail_[at - head_size] == '/' && text[at] != separator) {
      finding.tail.push_back({at, at + 1, {separator}});
    }
  }
  return finding;
}

}  // namespace paths_align::store::json
