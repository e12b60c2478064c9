#include "store/json/fields/path_lister.h"

#include "match/ascii.h"
#include "match/path.h"
#include "store/json_string.h"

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
