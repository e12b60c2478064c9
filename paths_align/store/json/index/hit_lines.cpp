#include "store/json/index/indexed_line.h"

#include <algorithm>

#include "match/ascii.h"
#include "match/counted_text.h"
#include "store/json_string.h"

namespace paths_align::store::json {

using match::byte_at;

HitLines::HitLines(std::string_view line, std::string_view raw, std::span<const std::uint32_t> hits)
    : raw_(raw), offset_(static_cast<std::size_t>(raw.data() - line.data())), hits_(hits) {}

std::string_view HitLines::next() {
  while (!hits_.empty() && hits_.front() - offset_ < done_) hits_ = hits_.subspan(1);
  if (hits_.empty() || hits_.front() - offset_ >= raw_.size()) return {};
  const std::size_t hit = hits_.front() - offset_;
  const std::size_t begin = line_break_before(hit);
  const std::size_t end = line_break_after(hit);
  if (match::may_lie_in_counted_text(raw_.substr(done_, end - done_), begin - done_)) {
    hits_ = {};
    return raw_.substr(done_);
  }
  done_ = end;
  return raw_.substr(begin, end + 2 - begin);
}

bool HitLines::is_line_break(std::size_t at) const {
  return raw_[at] == '\\' && byte_at(raw_, at + 1) == 'n' && begins_escape(raw_, at);
}

std::size_t HitLines::line_break_before(std::size_t at) const {
  while (at > done_ && !is_line_break(at)) --at;
  return at;
}

std::size_t HitLines::line_break_after(std::size_t at) const {
  at = raw_.find('\\', at);
  while (at < raw_.size() && !is_line_break(at)) at = raw_.find('\\', at + 1);
  return std::min(at, raw_.size());
}

bool may_hold_json(std::string_view raw) {
  for (std::size_t at = 0;; at += 2) {
    at = match::skip_all(raw, at, ' ');
    if (byte_at(raw, at) != '\\') return match::is_one_of(byte_at(raw, at), "{[");
    if (byte_at(raw, at + 1) == 'u') return true;
    if (!match::is_one_of(byte_at(raw, at + 1), "nrt")) return false;
  }
}

}  // namespace paths_align::store::json
