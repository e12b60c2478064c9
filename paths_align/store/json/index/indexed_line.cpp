#include "store/json/index/indexed_line.h"

#include <array>
#include <boost/config.hpp>
#include <span>

#include "match/ascii.h"
#include "store/json_string.h"

namespace paths_align::store::json {
namespace {

// A string, as the index lists it: the offset of its opening quote, then that of its closing one.
using Quotes = const std::uint32_t*;

struct Container {
  char closer;
  Quotes key;             // of the current member
  Quotes shown_key;       // one with a hit is shown before its value is known
  std::uint32_t members;  // of a list: those before the current one
  std::uint32_t shown;    // how many of those the visitor knows of
};

// Shows the visitor each container only once a hit has turned up in it.
class HitGuide {
 public:
  HitGuide(const char* block, const IndexedLine& line, JsonVisitor& visitor)
      : block_(block),
        begin_(static_cast<std::uint32_t>(line.text().data() - block)),
        last_(begin_ + static_cast<std::uint32_t>(line.text().size()) - 1),
        hits_(line.hits()),
        visitor_(visitor) {}

  // Its offset in the block; after the last hit, that of the line's last byte.
  std::uint32_t next_hit() const { return hits_.empty() ? last_ : begin_ + hits_.front(); }
  std::size_t depth() const { return depth_; }

  // `open` ends with the container of the string, which is a value or that container's key.
  // False if the line ends inside the string.
  BOOST_NOINLINE bool show(std::span<Container> open, Quotes string) {
    if (string[1] > last_) return false;
    while (next_hit() < string[1]) hits_ = hits_.subspan(1);
    if (depth_ > 0) show_member(open[depth_ - 1]);
    for (; depth_ < open.size(); ++depth_) {
      visitor_.open(open[depth_].closer == '}');
      show_member(open[depth_]);
    }
    if (string != open.back().key) visitor_.string(text_of(string));
    return true;
  }

  void close() {
    --depth_;
    visitor_.close();
  }

 private:
  std::string_view text_of(Quotes string) const {
    return {block_ + string[0] + 1, string[1] - string[0] - 1};
  }

  void show_member(Container& container) {
    if (container.closer == ']') {
      for (; container.shown < container.members; ++container.shown) visitor_.scalar();
      ++container.shown;
    } else if (container.key != container.shown_key) {
      container.shown_key = container.key;
      visitor_.key(text_of(container.key));
    }
  }

  const char* block_;
  std::uint32_t begin_;
  std::uint32_t last_;
  std::span<const std::uint32_t> hits_;
  JsonVisitor& visitor_;
  std::size_t depth_ = 0;
};

// The line's last byte stops every loop here, and its only blank is the space. A quote outside a
// string is the next that the index lists.
class HitWalk {
 public:
  HitWalk(const char* block, std::string_view line, Quotes first, HitGuide& guide,
          std::span<Container> room)
      : block_(block),
        end_(line.data() + line.size()),
        at_(line.data()),
        string_(first),
        next_hit_(guide.next_hit()),
        guide_(guide),
        room_(room) {}

  Quotes next_string() const { return string_; }

  bool run() {
    if (*at_ != '{' && *at_ != '[') return false;
    while (true) {
      if (*at_ == '"') {
        if (!read_string()) return false;
      } else if (*at_ == '{' || *at_ == '[') {
        if (!open()) return false;
        if (*at_ != innermost_->closer) {
          if (!begin_member()) return false;
          continue;
        }
      } else if (!read_scalar()) {
        return false;
      }
      while (*at_ != ',') {
        if (*at_ == innermost_->closer) {
          if (depth() == guide_.depth()) guide_.close();
          if (++at_ == end_ || depth() == 1) return at_ == end_ && depth() == 1;
          --innermost_;
        } else if (*at_++ != ' ') {
          return false;
        }
      }
      step();
      ++innermost_->members;
      if (!begin_member()) return false;
    }
  }

 private:
  std::size_t depth() const { return static_cast<std::size_t>(innermost_ - room_.data()); }

  void step() {
    ++at_;
    while (BOOST_UNLIKELY(*at_ == ' ')) ++at_;
  }

  bool open() {
    if (depth() + 1 == room_.size()) return false;
    *++innermost_ = {*at_ == '{' ? '}' : ']', nullptr, nullptr, 0, 0};
    step();
    return true;
  }

  BOOST_FORCEINLINE bool begin_member() {
    if (innermost_->closer == ']') return true;
    if (*at_ != '"') return false;
    innermost_->key = string_;
    if (!read_string()) return false;
    while (BOOST_UNLIKELY(*at_ != ':')) {
      if (*at_++ != ' ') return false;
    }
    step();
    return true;
  }

  BOOST_FORCEINLINE bool read_string() {
    if (BOOST_UNLIKELY(next_hit_ < string_[1])) {
      if (!guide_.show(room_.subspan(1, depth()), string_)) return false;
      next_hit_ = guide_.next_hit();
    }
    at_ = block_ + string_[1] + 1;
    string_ += 2;
    return true;
  }

  bool read_scalar() {
    const char* const first = at_;
    while (match::is_digit(*at_)) ++at_;
    if (at_ > first && *first != '0' && *at_ == ',') return true;
    while (*at_ != ',' && *at_ != '}' && *at_ != ']' && *at_ != ' ') ++at_;
    return is_scalar({first, static_cast<std::size_t>(at_ - first)});
  }

  const char* block_;
  const char* end_;
  const char* at_;
  Quotes string_;
  std::uint32_t next_hit_;
  HitGuide& guide_;
  std::span<Container> room_;  // the first stands for no container
  Container* innermost_ = room_.data();
};

}  // namespace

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
  constexpr std::size_t kDeepest = 64;
  std::array<Container, 1 + kDeepest> containers;
  HitGuide guide(block_, *this, visitor);
  HitWalk walk(block_, text_, first_quote_, guide, containers);
  if (!walk.run()) return false;
  last_quote_read_ = walk.next_string();
  return true;
}

}  // namespace paths_align::store::json
