#include "store/json/hit_level.h"

#include "store/json/editor.h"
#include "store/json/hit_lines.h"
#include "store/json/json_string.h"
#include "store/json/uri_object.h"

namespace paths_align::store::json {

bool HitLevel::edit(IndexedLine& line, std::span<const Route> routes, AsciiCheck& ascii_check,
                    EditSink& sink) {
  line_ = &line;
  hits_ = line.hits();
  ascii_check_ = &ascii_check;
  sink_ = &sink;
  has_given_up_ = false;
  may_hold_uri_object_.reset();
  cursor_.reset(routes);
  return line.walk_to_hits(*this) && !has_given_up_;
}

void HitLevel::key(std::string_view raw) {
  cursor_.key(raw);
  if (has_hit(raw) && cursor_.takes_key()) has_given_up_ = true;
}

template <typename Edit>
void HitLevel::edit_part(std::string_view raw, Edit edit) {
  const auto offset = static_cast<std::size_t>(raw.data() - line_->text().data());
  StringEscaper escaper(raw, offset, ascii_check_, escaped_, *sink_);
  edit(decode(raw, decoded_), editor_.only_counts() ? *sink_ : escaper);
}

void HitLevel::string(std::string_view raw) {
  cursor_.value();
  const std::span<const Route> routes = cursor_.routes_into_value();
  if (has_given_up_ || routes.empty() || !has_hit(raw)) return;
  if (!cursor_.takes_value()) {
    edit_part(raw, [&](auto text, EditSink& sink) { editor_.edit_fields(text, routes, sink); });
  } else if (may_depend_on_members()) {
    has_given_up_ = true;
  } else if (!can_edit_by_lines(raw)) {
    edit_part(raw, [this](auto text, EditSink& sink) { editor_.edit_string(text, sink); });
  } else {
    HitLines lines(line_->text(), raw, hits_);
    for (std::string_view part = lines.next(); !part.empty(); part = lines.next()) {
      edit_part(part, [this](auto text, EditSink& sink) { editor_.edit_text(text, sink); });
    }
  }
}

bool HitLevel::has_hit(std::string_view raw) {
  string_offset_ = static_cast<std::size_t>(raw.data() - line_->text().data());
  while (!hits_.empty() && hits_.front() < string_offset_) hits_ = hits_.subspan(1);
  return !hits_.empty() && hits_.front() < string_offset_ + raw.size();
}

bool HitLevel::may_depend_on_members() {
  if (policy_.quote_commands && cursor_.is_at_key("command")) return true;
  if (!is_uri_place_key(cursor_.raw_key())) return false;
  if (!may_hold_uri_object_) may_hold_uri_object_ = may_hold_uri_object(line_->text());
  return *may_hold_uri_object_;
}

// A change is shown with the text around it, whatever line that is on.
bool HitLevel::can_edit_by_lines(std::string_view raw) const {
  return raw.size() > RecentFindings::kMaxTextSize && !policy_.collect_changes &&
         !line_->has_escaped_ascii() && !editor_.record_->matcher.has_line_break_in_name() &&
         !may_hold_json(raw);
}

}  // namespace paths_align::store::json
