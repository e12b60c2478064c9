// The Editor's work on the fields of a URI object.
#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "match/ascii.h"
#include "match/finder.h"
#include "match/path.h"
#include "store/json/edit/editor.h"
#include "store/json/uri/uri_object.h"

namespace paths_align::store::json {
namespace {

constexpr std::string_view kFileUriStart = "file://";

bool has_drive(std::string_view uri_path) {
  return match::is_letter(match::byte_at(uri_path, 1)) && match::byte_at(uri_path, 2) == ':';
}

// What the rules make of one URI object, and how each of its fields says so in its own form.
class UriMove {
 public:
  // The rules are asked about the object's `file:` URI. Nothing if the object stays.
  static std::optional<UriMove> of(const UriObject& object, const match::Matcher& rules,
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

  // Empty unless the new path is on a share.
  const std::string& authority() const { return authority_; }

  // The edit of `path`, `authority` or `fsPath`. The text must agree with the object. Nothing
  // for an `fsPath` that is no longer than the part that stays.
  std::optional<match::Finding> edit_of(std::string_view key, std::string_view text) const {
    if (key == "fsPath" || key == "_fsPath") return edit_of_native_path(text);
    if (key == "authority") return match::Finding{{0, text.size(), authority_}};
    return match::Finding{{0, text.size() - tail_.size(), head_}};
  }

 private:
  std::optional<match::Finding> edit_of_native_path(std::string_view text) const {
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

  std::string authority_;
  std::string head_;  // the part of `path` that is new
  std::string tail_;  // the part that stays
  bool was_windows_ = false;
  bool is_windows_ = false;
};

}  // namespace

std::string Editor::edit_uri_field(const UriObject& object, std::string_view key,
                                   std::string_view text, EditSink& sink) {
  const bool is_whole_uri = key == "external" || key == "_formatted";
  if (is_whole_uri && object.scheme == "file") {
    edit_text(text, sink);
    return {};
  }
  const std::optional<UriMove> move = UriMove::of(object, record_->matcher, finder_);
  if (!move) {
    leave(text, object.is_elsewhere() ? "it is on another machine"
                                      : "the URI that it is a part of does not move");
    return {};
  }
  if (is_whole_uri) {
    edit_other_scheme(text, sink);
    return {};
  }
  if (!object.agrees_with(key, text)) {
    edit_text(text, sink);
    return {};
  }
  const std::optional<match::Finding> edit = move->edit_of(key, text);
  const bool host_matters = key != "authority" || !object.is_in_wsl();
  if (!edit) {
    edit_text(text, sink);
  } else if (host_matters && edit->head.text != text.substr(0, edit->head.end)) {
    accept(text, {&*edit, 1}, sink);
  }
  return key == "path" && !object.authority ? move->authority() : "";
}

// The rules know `file:` URIs, so they are shown this one's path as that of such a URI.
void Editor::edit_other_scheme(std::string_view uri, EditSink& sink) {
  constexpr std::string_view kFileStart = "file://";
  std::size_t path = uri.find(':') + 1;
  if (uri.substr(path).starts_with("//")) path = std::min(uri.find('/', path + 2), uri.size());
  const std::string file_uri = std::string(kFileStart).append(uri.substr(path));
  finder_.reset(record_->matcher, file_uri);
  const std::span<const match::Finding> findings = finder_.next();
  if (findings.empty() || !findings[0].replaces() || findings[0].head.begin > kFileStart.size()) {
    edit_text(uri, sink);
    return;
  }
  const match::Edit& head = findings[0].head;
  std::string start = file_uri.substr(0, head.begin) + head.text;
  // A share keeps the two slashes before its host.
  start.erase(0, kFileStart.size() - (start.starts_with("file:///") ? 0 : 2));
  const match::Finding edit{{path, path + head.end - kFileStart.size(), start}};
  accept(uri, {&edit, 1}, sink);
}

}  // namespace paths_align::store::json
