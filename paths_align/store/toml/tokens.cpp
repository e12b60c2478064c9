#include "store/toml/tokens.h"

#include <algorithm>
#include <map>
#include <string>

#include "match/ascii.h"

namespace paths_align::store::toml {
namespace {

using match::is_one_of;

class TokenReader {
 public:
  TokenReader(std::string_view source, const text::ScalarVisitor& visit)
      : source_(source), visit_(visit) {}

  void run() {
    while (skip_to_token()) {
      if (peek() == '[') {
        read_header();
      } else {
        read_pair();
      }
    }
  }

 private:
  char peek(std::size_t ahead = 0) const { return match::byte_at(source_, at_ + ahead); }
  void skip_blanks() { at_ = match::skip_while(source_, at_, text::is_blank); }

  // Passes white space, commas and comments. False at the end of the text.
  bool skip_to_token() {
    while (true) {
      at_ = match::skip_while(source_, at_, [](char c) { return is_one_of(c, " \t\r\n,"); });
      if (peek() != '#') return at_ < source_.size();
      at_ = text::line_end(source_, at_);
    }
  }

  void enter(std::string key) {
    if (scalar_.path.size() >= text::kMaxDepth) text::refuse_as_too_deep();
    scalar_.path.push_back(std::move(key));
  }

  // `[a.b]`, or `[[a.b]]`, which adds a table to a list. A list on the way means its last table.
  void read_header() {
    const bool adds_to_list = peek(1) == '[';
    at_ += adds_to_list ? 2 : 1;
    scalar_.path.clear();
    for (bool more = true; more;) {
      more = read_key();
      if (adds_to_list && !more) ++list_sizes_[scalar_.path];
      const auto list = list_sizes_.find(scalar_.path);
      if (list != list_sizes_.end()) enter(std::to_string(list->second - 1));
    }
    at_ = match::skip_all(source_, at_, ']');
  }

  void read_pair() {
    const std::size_t depth = scalar_.path.size();
    while (read_key()) {
    }
    ++at_;  // the `=`
    skip_blanks();
    read_value();
    scalar_.path.resize(depth);
  }

  // One part of a dotted key. Returns whether another follows.
  bool read_key() {
    skip_blanks();
    if (is_one_of(peek(), "\"'")) {
      read_string();
    } else {
      start_scalar('\0');
      at_ = match::skip_while(source_, at_, [](char c) { return !is_one_of(c, " \t\r\n.=]"); });
      scalar_.value.add(source_, scalar_.begin, at_);
    }
    enter(scalar_.value.text());
    finish_scalar(true);
    skip_blanks();
    if (peek() != '.') return false;
    ++at_;
    return true;
  }

  void read_value() {
    const char first = peek();
    if (is_one_of(first, "\"'")) {
      read_string();
      finish_scalar(false);
    } else if (first == '[') {
      ++at_;
      for (std::size_t index = 0; skip_to_token() && peek() != ']'; ++index) {
        enter(std::to_string(index));
        read_value();
        scalar_.path.pop_back();
      }
      ++at_;
    } else if (first == '{') {
      for (++at_; skip_to_token() && peek() != '}';) read_pair();
      ++at_;
    } else {
      at_ = match::skip_while(source_, at_ + 1, [](char c) { return !is_one_of(c, ",]}#\r\n"); });
    }
  }

  void read_string() {
    const char mark = peek();
    const std::size_t marks = peek(1) == mark && peek(2) == mark ? 3 : 1;
    start_scalar(mark);
    at_ += marks;
    // A line break right after the opening marks is not part of the string.
    if (marks == 3 && peek() == '\r') ++at_;
    if (marks == 3 && peek() == '\n') ++at_;
    while (at_ < source_.size()) {
      if (peek() == '\\' && mark == '"') {
        read_escape();
        continue;
      }
      if (peek() == '\r' && peek(1) == '\n') {
        scalar_.value.add_escape(at_, at_ + 2, "\n");
        at_ += 2;
        continue;
      }
      std::size_t end = match::skip_all(source_, at_, mark);
      if (end - at_ >= marks) {
        // Up to two marks may stand inside the closing three.
        end = marks == 1 ? at_ + 1 : end;
        scalar_.value.add(source_, at_, end - marks);
        at_ = end;
        return;
      }
      end = match::skip_while(source_, std::max(end, at_ + 1),
                              [mark](char c) { return c != mark && c != '\\' && c != '\r'; });
      scalar_.value.add(source_, at_, end);
      at_ = end;
    }
  }

  void read_escape() {
    const auto is_space = [](char c) { return is_one_of(c, " \t\r\n"); };
    at_ = is_space(peek(1)) ? match::skip_while(source_, at_ + 1, is_space)
                            : text::add_backslash_escape(scalar_.value, source_, at_);
  }

  void start_scalar(char style) {
    scalar_.value.clear();
    scalar_.begin = at_;
    scalar_.style = style;
  }

  void finish_scalar(bool is_key) {
    scalar_.end = at_;
    scalar_.is_key = is_key;
    visit_(scalar_);
  }

  std::string_view source_;
  const text::ScalarVisitor& visit_;
  std::size_t at_ = 0;
  text::Scalar scalar_;
  std::map<Field, std::size_t> list_sizes_;
};

}  // namespace

void read_tokens(std::string_view source, const text::ScalarVisitor& visit) {
  TokenReader(source, visit).run();
}

}  // namespace paths_align::store::toml
