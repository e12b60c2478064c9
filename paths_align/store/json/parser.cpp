#include "store/json/parser.h"

#include <simdjson.h>

#include <algorithm>

#include "match/ascii.h"
#include "match/unicode.h"
#include "store/json/json_string.h"
#include "store/json/rewriter.h"

namespace paths_align::store::json {
namespace {

namespace ondemand = simdjson::ondemand;

static_assert(kPadding >= simdjson::SIMDJSON_PADDING);

// simdjson's index can take four times the document's size, and walking it takes stack.
constexpr std::size_t kMaxIndexedSize = std::size_t{16} << 20;
constexpr std::size_t kMaxWalkedDepth = 64;

std::string_view without_trailing_space(std::string_view text) {
  while (!text.empty() && is_json_space(text.back())) text.remove_suffix(1);
  return text;
}

// On-Demand checks only what is asked for, and refuses some of what Python writes. So this visits
// every value, and checks raw tokens itself.
class Walk {
 public:
  explicit Walk(JsonVisitor& visitor) : visitor_(visitor) {}

  std::size_t events() const { return events_; }

  bool document(ondemand::parser& parser, std::string_view text) {
    if (parser.iterate(text.data(), text.size(), text.size() + kPadding).get(root_)) return false;
    ondemand::value top;
    return !root_.get_value().get(top) && value(top, 0);
  }

 private:
  bool value(ondemand::value item, std::size_t depth) {
    const std::string_view token = without_trailing_space(item.raw_json_token());
    if (token == "{" || token == "[") {
      if (depth == kMaxWalkedDepth) return false;
      next().open(token == "{");
      if (!(token == "{" ? members(item, depth + 1) : elements(item, depth + 1))) return false;
      next().close();
      // On-Demand would read past the end of `[[]`, and would not notice what follows `[]`.
      const bool at_end = root_.current_location().error() == simdjson::OUT_OF_BOUNDS;
      return at_end == (depth == 0);
    }
    if (!token.starts_with('"')) {
      if (!is_scalar(token)) return false;
      next().scalar();
      return true;
    }
    // Consumed, because On-Demand takes a skipped string before a colon for a key.
    if (item.get_raw_json_string().error() != simdjson::SUCCESS) return false;
    const std::string_view raw = token.substr(1, token.size() - 2);
    if (!has_valid_escapes(raw)) return false;
    next().string(raw);
    return true;
  }

  bool members(ondemand::value item, std::size_t depth) {
    ondemand::object object;
    if (item.get_object().get(object)) return false;
    for (auto member : object) {
      ondemand::field field;
      if (std::move(member).get(field)) return false;
      const char* const begin = field.key().raw();
      const char* end = field.value().raw_json_token().data();
      while (*--end != '"') {
      }
      const std::string_view raw(begin, static_cast<std::size_t>(end - begin));
      if (!has_valid_escapes(raw)) return false;
      next().key(raw);
      if (!value(field.value(), depth)) return false;
    }
    return true;
  }

  bool elements(ondemand::value item, std::size_t depth) {
    ondemand::array array;
    if (item.get_array().get(array)) return false;
    for (auto element : array) {
      if (element.error() || !value(element.value_unsafe(), depth)) return false;
    }
    return true;
  }

  JsonVisitor& next() {
    ++events_;
    return visitor_;
  }

  JsonVisitor& visitor_;
  ondemand::document root_;
  std::size_t events_ = 0;
};

// Holds back the events that the visitor has seen already.
class Resumed final : public JsonVisitor {
 public:
  Resumed(JsonVisitor& visitor, std::size_t seen) : visitor_(visitor), seen_(seen) {}

  void open(bool is_object) override { next().open(is_object); }
  void close() override { next().close(); }
  void key(std::string_view raw) override { next().key(raw); }
  void string(std::string_view raw) override { next().string(raw); }
  void scalar() override { next().scalar(); }

 private:
  JsonVisitor& next() { return count_++ < seen_ ? nobody_ : visitor_; }

  JsonVisitor& visitor_;
  JsonVisitor nobody_;
  std::size_t seen_;
  std::size_t count_ = 0;
};

// If so, only the end of a container can take the walk to the end of simdjson's index.
bool is_bracketed(std::string_view text) {
  const char first = match::byte_at(text, match::skip_while(text, 0, is_json_space));
  text = without_trailing_space(text);
  return (first == '{' && text.back() == '}') || (first == '[' && text.back() == ']');
}

}  // namespace

struct Parser::Index {
  ondemand::parser simd;

  // Grows in steps, or each slightly larger file would allocate anew.
  bool make_room(std::size_t size) {
    if (size <= simd.capacity()) return true;
    return simd.allocate(std::max<std::size_t>(2 * size, 1 << 15)) == simdjson::SUCCESS;
  }
};

Parser::Parser() : index_(std::make_unique<Index>()) {}
Parser::~Parser() = default;

std::optional<SyntaxError> Parser::scan(std::string_view text, JsonVisitor& visitor) {
  Walk walk(visitor);
  if (text.size() <= kMaxIndexedSize && is_bracketed(text) && index_->make_room(text.size()) &&
      walk.document(index_->simd, text)) {
    return std::nullopt;
  }
  const std::size_t invalid = find_invalid_utf8(text);
  if (invalid < text.size()) {
    // Text that stops in mid-character was cut off, and the plain scanner will say so.
    const bool is_cut = text.size() - invalid < 4 &&
                        std::none_of(text.begin() + static_cast<std::ptrdiff_t>(invalid),
                                     text.end(), match::is_ascii);
    JsonVisitor nobody;
    if (auto error = scan_plainly(text, nobody); error && is_cut) return error;
    return SyntaxError{SyntaxError::not_utf8, invalid, "the text is not UTF-8"};
  }
  if (walk.events() == 0) return scan_plainly(text, visitor);
  Resumed resumed(visitor, walk.events());
  return scan_plainly(text, resumed);
}

std::size_t find_invalid_utf8(std::string_view text) {
  if (text.empty() || simdjson::validate_utf8(text.data(), text.size())) return text.size();
  std::size_t at = 0;
  while (at < text.size()) {
    const match::CodePoint c = match::code_point_at(text, at);
    if (match::is_surrogate(c.value)) break;
    at += c.size;
  }
  return at;
}

}  // namespace paths_align::store::json
