#include "store/json/edit/hit_level.h"

#include "store/json/edit/editor.h"
#include "store/json/index/hit_lines.h"
#include "store/json/uri/uri_object.h"

namespace paths_align::store::json {

bool HitLevel::edit(IndexedLine& line, std::span<const Route> routes, AsciiCheck& ascii_check,
                    EditSink& sink) {
  start(line.text(), routes, &ascii_check, sink);
  line_ = &line;
  hits_ = line.hits();
  has_given_up_ = false;
  may_hold_uri_object_.reset();
  return line.walk_to_hits(*this) && !has_given_up_;
}

void HitLevel::key(std::string_view raw) {
  cursor_.key(raw);
  if (has_hit(raw) && cursor_.takes_key()) has_given_up_ = true;
}

void HitLevel::string(std::string_view raw) {
  cursor_.value();
  const std::span<const Route> routes = cursor_.routes_into_value();
  if (has_given_up_ || routes.empty() || !has_hit(raw)) return;
  if (!cursor_.takes_value()) {
    edit_decoded(raw, [&](auto text, EditSink& sink) { editor_.edit_fields(text, routes, sink); });
  } else if (may_depend_on_members()) {
    has_given_up_ = true;
  } else if (!can_edit_by_lines(raw)) {
    edit_decoded(raw, [this](auto text, EditSink& sink) { editor_.edit_string(text, sink); });
  } else {
    HitLines lines(text_, raw, hits_);
    for (std::string_view part = lines.next(); !part.empty(); part = lines.next()) {
      edit_decoded(part, [this](auto text, EditSink& sink) { editor_.edit_text(text, sink); });
    }
  }
}

bool HitLevel::has_hit(std::string_view raw) {
  string_offset_ = offset_of(raw);
  while (!hits_.empty() && hits_.front() < string_offset_) hits_ = hits_.subspan(1);
  return !hits_.empty() && hits_.front() < string_offset_ + raw.size();
}

bool HitLevel::may_depend_on_members() {
  if (policy_.quote_commands && cursor_.is_at_key("command")) return true;
  if (!is_uri_place_key(cursor_.raw_key())) return false;
  if (!may_hold_uri_object_) may_hold_uri_object_ = may_hold_uri_object(text_);
  return *may_hold_uri_object_;
}

// A change is shown with the text around it, whatever line that is on.
bool HitLevel::can_edit_by_lines(std::string_view raw) const {
  return raw.size() > RecentFindings::kMaxTextSize && !policy_.collect_changes &&
         !line_->has_escaped_ascii() && !editor_.record_->matcher.has_line_break_in_name() &&
         !may_hold_json(raw);
}

}  // namespace paths_align::store::json
