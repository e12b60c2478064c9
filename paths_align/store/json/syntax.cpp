#include "store/json/syntax.h"

#include <bitset>

#include "match/ascii.h"
#include "match/byte_search.h"
#include "store/json_string.h"

namespace paths_align::store::json {
namespace {

using match::byte_at;
using match::skip_while;

constexpr std::string_view kCutOff = "the text ends too early, as if it had been cut off";

class PlainScanner {
 public:
  PlainScanner(std::string_view text, JsonVisitor& visitor) : text_(text), visitor_(visitor) {}

  std::optional<SyntaxError> run() {
    if (!skip_blanks()) return error_;
    if (at_ == text_.size()) return SyntaxError{SyntaxError::empty, at_, "there is no value"};
    if (!read_value()) return error_;
    while (depth_ > 0) {
      if (!read_member() || visitor_.has_stopped()) return error_;
    }
    if (skip_blanks() && at_ < text_.size()) fail(kMoreTextFollows);
    return error_;
  }

  bool opens_with_string() {
    if (!skip_blanks()) return false;
    const std::size_t first = at_;
    while (peek() == '[') {
      ++at_;
      if (!skip_blanks()) return false;
    }
    if (peek() == '{') ++at_;
    return at_ > first && skip_blanks() && peek() == '"';
  }

 private:
  char peek() const { return byte_at(text_, at_); }

  bool fail(std::string_view cause) {
    error_ = {SyntaxError::malformed, at_, at_ < text_.size() ? cause : kCutOff};
    return false;
  }

  bool skip_blanks() {
    while (true) {
      at_ = skip_while(text_, at_, is_json_space);
      if (peek() != '/') return true;
      const char second = byte_at(text_, at_ + 1);
      if (second == '/') {
        at_ = skip_while(text_, at_, [](char c) { return !match::is_line_break(c); });
      } else if (second == '*') {
        const std::size_t close = text_.find("*/", at_ + 2);
        if (close == std::string_view::npos) return fail("a comment is never closed");
        at_ = close + 2;
      } else {
        return true;
      }
    }
  }

  // Reads the next member of the innermost container, or its end.
  bool read_member() {
    const bool in_object = is_object_[depth_ - 1];
    const char closer = in_object ? '}' : ']';
    if (!skip_blanks()) return false;
    if (needs_comma_ && peek() != closer) {
      if (peek() != ',') return fail(in_object ? "expected ',' or '}'" : "expected ',' or ']'");
      ++at_;
      if (!skip_blanks()) return false;
    }
    if (peek() != closer) return (!in_object || read_key()) && read_value();
    ++at_;
    --depth_;
    needs_comma_ = true;
    visitor_.close();
    return true;
  }

  bool read_key() {
    if (peek() != '"') return fail("expected a key in double quotes");
    std::string_view raw;
    if (!read_string(raw) || !skip_blanks()) return false;
    if (peek() != ':') return fail("expected ':' after the key");
    ++at_;
    visitor_.key(raw);
    return skip_blanks();
  }

  bool read_value() {
    const char first = peek();
    needs_comma_ = first != '{' && first != '[';
    if (!needs_comma_) return open(first == '{');
    if (first == '"') {
      std::string_view raw;
      if (!read_string(raw)) return false;
      visitor_.string(raw);
      return true;
    }
    const std::size_t end =
        skip_while(text_, at_, [](char c) { return match::is_portable(c) || c == '+'; });
    if (!is_scalar(text_.substr(at_, end - at_))) {
      return fail(end == text_.size() && depth_ > 0 ? kCutOff : "expected a value");
    }
    at_ = end;
    visitor_.scalar();
    return true;
  }

  bool open(bool is_object) {
    if (depth_ == kMaxDepth) {
      error_ = {SyntaxError::too_deep, at_, "nesting goes beyond the limit of 1,000 levels"};
      return false;
    }
    is_object_[depth_++] = is_object;
    ++at_;
    visitor_.open(is_object);
    return true;
  }

  bool read_string(std::string_view& raw) {
    const std::size_t begin = at_ + 1;
    std::size_t checked = begin;
    at_ = match::ByteSearch<' ', '"', '\\'>::find<match::NewlineEscapes::may_skip>(
        text_, begin, [&](std::size_t at) {
          if (at < checked) return false;
          checked = at + (text_[at] == '\\' ? escape_size(text_, at) : 0);
          return checked == at;
        });
    if (peek() == '\\') return fail("invalid escape; a backslash in a string must be doubled");
    if (peek() != '"') return fail("a string holds a raw line break or control character");
    raw = text_.substr(begin, at_++ - begin);
    return true;
  }

  std::string_view text_;
  JsonVisitor& visitor_;
  std::size_t at_ = 0;
  std::size_t depth_ = 0;
  std::bitset<kMaxDepth> is_object_;
  bool needs_comma_ = false;
  std::optional<SyntaxError> error_;
};

bool is_json_starting_with(std::string_view text, std::string_view openers) {
  JsonVisitor nobody;
  return match::is_one_of(byte_at(text, skip_while(text, 0, is_json_space)), openers) &&
         !scan_plainly(text, nobody);
}

}  // namespace

std::optional<SyntaxError> scan_plainly(std::string_view text, JsonVisitor& visitor) {
  return PlainScanner(text, visitor).run();
}

bool holds_json(std::string_view text) { return is_json_starting_with(text, "{["); }

bool is_json_with_strings(std::string_view text) { return is_json_starting_with(text, "{[\""); }

bool opens_with_string(std::string_view text) {
  JsonVisitor nobody;
  return PlainScanner(text, nobody).opens_with_string();
}

bool is_scalar(std::string_view token) {
  std::size_t at = token.starts_with('-') ? 1 : 0;
  if (!match::is_digit(byte_at(token, at))) {
    return token == "true" || token == "false" || token == "null" || token == "NaN" ||
           token.substr(at) == "Infinity";
  }
  const auto skip_digits = [&] {
    const std::size_t first = at;
    at = skip_while(token, at, match::is_digit);
    return at > first;
  };
  if (token[at] == '0') {
    ++at;
  } else {
    skip_digits();
  }
  if (byte_at(token, at) == '.') {
    ++at;
    if (!skip_digits()) return false;
  }
  if (match::to_lower(byte_at(token, at)) == 'e') {
    at += match::is_one_of(byte_at(token, at + 1), "+-") ? 2 : 1;
    if (!skip_digits()) return false;
  }
  return at == token.size();
}

}  // namespace paths_align::store::json
