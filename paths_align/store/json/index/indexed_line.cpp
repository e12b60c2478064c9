#include "store/json/index/indexed_line.h"

#include "match/ascii.h"
#include "store/json/index/hit_walk.h"
#include "store/json_string.h"

namespace paths_align::store::json {

bool IndexedLine::start_block(std::string_view block, const match::Filter& filter) {
  if (!index_.read(block, filter)) return false;
  filter_ = &filter;
  block_ = block.data();
  mark_ = index_.marks();
  last_quote_read_ = index_.quotes();
  return true;
}

std::size_t IndexedLine::read(std::string_view rest) {
  const auto begin = static_cast<std::uint32_t>(rest.data() - block_);
  while (*last_quote_read_ < begin) ++last_quote_read_;
  first_quote_ = last_quote_read_;
  hits_.clear();
  has_escaped_ascii_ = false;
  std::size_t size = rest.size();
  std::size_t first_flaw = size;
  for (const std::uint32_t* mark = mark_; *mark - begin < size; mark_ = ++mark) {
    const std::uint32_t at = *mark - begin;
    if (rest[at] == '\n') {
      size = at + 1;
    } else if (at < first_flaw && !examine(rest, at)) {
      first_flaw = at;
    }
  }
  text_ = without_trailing_space(rest.substr(0, size));
  is_plain_ = first_flaw >= text_.size() && (text_.ends_with('}') || text_.ends_with(']'));
  return size;
}

// False if JSON does not allow what is there.
inline bool IndexedLine::examine(std::string_view rest, std::uint32_t at) {
  const char next = match::byte_at(rest, at + 1);
  bool is_hit = false;
  if (rest[at] == '/' || rest[at] == '%') {
    is_hit = filter_->is_hit(rest, at);
  } else if (rest[at] != '\\') {
    return false;
  } else {
    const int code = next == 'u' ? match::hex_at(rest, at + 2, 4) : -1;
    if (code < 0 && begins_invalid_escape(rest, at)) return false;
    const bool is_ascii = code >= ' ' && code < 0x80;
    has_escaped_ascii_ = has_escaped_ascii_ || is_ascii;
    // Of `\\` only the second half is marked.
    const bool is_second = match::byte_at(rest, at - 1) == '\\';
    is_hit = ((is_ascii || is_second) && filter_->is_hit(rest, at)) ||
             (is_second && filter_->is_hit(rest, at - 1));
  }
  if (is_hit) hits_.push_back(at);
  return true;
}

bool IndexedLine::walk_to_hits(JsonVisitor& visitor) {
  const std::uint32_t* const end =
      json::walk_to_hits({block_, text_, first_quote_, hits_}, visitor);
  if (end != nullptr) last_quote_read_ = end;
  return end != nullptr;
}

}  // namespace paths_align::store::json
