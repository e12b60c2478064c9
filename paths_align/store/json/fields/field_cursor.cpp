#include "store/json/fields/field_cursor.h"

#include <algorithm>

#include "match/unicode.h"
#include "store/faults.h"
#include "store/json_string.h"
#include "support/text.h"

namespace paths_align::store::json {
namespace {

constexpr std::size_t kMaxKeyCharacters = 200;
// Once a pointer's start and its end are each this long, the steps between them are left out.
constexpr std::size_t kPointerEndSize = 200;

std::string pointer_step(std::string_view raw_key) {
  constexpr std::size_t kLongestEscape = 12;
  std::string buffer;
  const std::string_view name =
      decode(raw_key.substr(0, (kMaxKeyCharacters + 1) * kLongestEscape), buffer);
  const std::string shown = first_characters(name, kMaxKeyCharacters);
  return '/' + replaced(replaced(shown, "~", "~0"), "/", "~1");
}

}  // namespace

bool takes_everything(std::span<const Route> routes) {
  return std::any_of(routes.begin(), routes.end(), [](Route route) { return route.empty(); });
}

void FieldCursor::reset(std::span<const Route> routes) {
  steps_.clear();
  routes_.assign(routes.begin(), routes.end());
  skipped_depth_ = 0;
  taken_depth_ = takes_everything(routes) ? 0 : kNowhere;
}

void FieldCursor::open(bool is_object) {
  value();
  steps_.push_back({is_object, 0, {}, first_route_into_value(), routes_.size()});
}

void FieldCursor::close() {
  if (skipped_depth_ == depth()) skipped_depth_ = 0;
  if (taken_depth_ == depth()) taken_depth_ = kNowhere;
  steps_.pop_back();
}

void FieldCursor::key(std::string_view raw) {
  steps_.back().raw_key = raw;
  if (taken_depth_ >= depth()) follow(decode(raw, buffer_));
  if (skipped_depth_ != 0 && skipped_depth_ < depth()) return;
  skipped_depth_ = 0;
  for (const std::string& skipped : skip_keys_) {
    // The first byte spares most keys their decoding.
    const bool may_be_it =
        raw.size() >= skipped.size() && (raw.empty() || raw[0] == skipped[0] || raw[0] == '\\');
    if (may_be_it && decode(raw, buffer_) == skipped) skipped_depth_ = depth();
  }
}

// Moves to the member of the innermost container that has this key or index.
void FieldCursor::follow(std::string_view name) {
  const Step& step = steps_.back();
  routes_.resize(step.end_route);
  taken_depth_ = kNowhere;
  is_any_key_ = false;
  for (std::size_t i = step.first_route; i < step.end_route; ++i) {
    const Route route = routes_[i];
    const bool is_any = route.front() == "*";
    if (!is_any && route.front() != name) continue;
    if (route.size() > 1) {
      routes_.push_back(route.subspan(1));
    } else {
      taken_depth_ = depth();
      is_any_key_ = is_any_key_ || is_any;
    }
  }
}

std::span<const Route> FieldCursor::routes_into_value() const {
  if (skipped_depth_ != 0) return {};
  return takes_value() ? kEverything : std::span(routes_).subspan(first_route_into_value());
}

bool FieldCursor::is_at_key(std::string_view name) {
  return !steps_.empty() && steps_.back().is_object &&
         decode(steps_.back().raw_key, buffer_) == name;
}

std::string FieldCursor::pointer() const {
  const auto text_of = [](const Step& step) {
    return step.is_object ? pointer_step(step.raw_key) : '/' + std::to_string(step.count - 1);
  };
  std::string start;
  std::string end;
  std::size_t first = 0;
  std::size_t last = steps_.size();
  while (first < last && start.size() < kPointerEndSize) start += text_of(steps_[first++]);
  while (first < last && end.size() < kPointerEndSize) end.insert(0, text_of(steps_[--last]));
  return match::as_strict_utf8(start + (first < last ? "/…" : "") + end);
}

}  // namespace paths_align::store::json
