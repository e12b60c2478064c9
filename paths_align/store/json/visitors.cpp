#include "store/json/visitors.h"

#include "match/ascii.h"
#include "match/path.h"
#include "store/json/json_string.h"

namespace paths_align::store::json {
namespace {

// Enough for the five characters of `file:`, even if each is an escape.
constexpr std::size_t kRawStartSize = 30;

bool may_be_json(std::string_view start) {
  const std::size_t first = match::skip_while(start, 0, is_json_space);
  // A backslash may be what is left of an escaped blank.
  return first == start.size() || match::is_one_of(start[first], "{[\\");
}

}  // namespace

void DialoguePathReader::open(bool is_object) {
  if (cursor_.depth() == 1) in_dialogue_ = cursor_.is_at_key("dialogue");
  cursor_.open(is_object);
}

void DialoguePathReader::string(std::string_view raw) {
  const std::size_t depth = cursor_.depth();
  if ((depth != 1 && (depth != 2 || !in_dialogue_)) || !cursor_.is_at_key("path")) return;
  std::string buffer;
  (depth == 1 ? top_level_ : nested_) = decode(raw, buffer);
}

std::optional<std::string> DialoguePathReader::path() const {
  const bool top_level_tells = top_level_ && match::begins_like_path(*top_level_);
  return top_level_tells || !nested_ ? top_level_ : nested_;
}

void PathLister::key(std::string_view raw) {
  cursor_.key(raw);
  uris_.key(raw);
  if (cursor_.takes_key()) look_at(raw, kEverything);
}

void PathLister::string(std::string_view raw) {
  cursor_.value();
  const UriObject* const uri = cursor_.takes_value() ? uris_.object_at(cursor_.raw_key()) : nullptr;
  if (uri == nullptr) {
    look_at(raw, cursor_.routes_into_value());
  } else if (cursor_.raw_key() == "path" && !uri->is_elsewhere() && !uri->is_in_wsl()) {
    visit_(uri->file_uri());
  }
}

void PathLister::look_at(std::string_view raw, std::span<const Route> routes) {
  if (routes.empty()) return;
  const std::string_view start = decode(raw.substr(0, kRawStartSize), decoded_);
  if (match::begins_like_path(start)) {
    if (takes_everything(routes)) visit_(decode(raw, decoded_));
  } else if (nesting_ < kMaxStringNesting && may_be_json(start)) {
    const std::string_view text = decode(raw, decoded_);
    if (!holds_json(text)) return;
    PathLister inner(text, skip_keys_, routes, visit_, nesting_ + 1);
    scan_plainly(text, inner);
  }
}

}  // namespace paths_align::store::json
