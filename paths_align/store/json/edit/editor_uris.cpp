// The Editor's work on the fields of a URI object.
#include <algorithm>
#include <string>

#include "store/json/edit/editor.h"
#include "store/json/uri/uri_move.h"

namespace paths_align::store::json {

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
