#include "store/json/location.h"

#include <algorithm>

#include "match/unicode.h"
#include "store/json/json_string.h"

namespace paths_align::store::json {

void Location::reset() {
  steps_.clear();
  skipped_depth_ = 0;
}

void Location::open(bool is_object) {
  value();
  steps_.push_back({is_object, 0, {}});
}

void Location::close() {
  if (skipped_depth_ == depth()) skipped_depth_ = 0;
  steps_.pop_back();
}

void Location::key(std::string_view raw) {
  steps_.back().raw_key = raw;
  if (skip_keys_.empty() || (is_skipped() && skipped_depth_ < depth())) return;
  const std::string_view name = decode(raw, buffer_);
  const bool skips = std::find(skip_keys_.begin(), skip_keys_.end(), name) != skip_keys_.end();
  skipped_depth_ = skips ? depth() : 0;
}

bool Location::is_at_key(std::string_view name) {
  return !steps_.empty() && steps_.back().is_object &&
         decode(steps_.back().raw_key, buffer_) == name;
}

std::string Location::pointer() const {
  std::string out;
  std::string buffer;
  for (const Step& step : steps_) {
    out += '/';
    if (!step.is_object) out += std::to_string(step.count - 1);
    for (const char c : decode(step.raw_key, buffer)) {
      if (c == '~' || c == '/') {
        out += c == '~' ? "~0" : "~1";
      } else {
        out += c;
      }
    }
  }
  return match::as_strict_utf8(out);
}

}  // namespace paths_align::store::json
