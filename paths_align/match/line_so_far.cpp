#include "match/line_so_far.h"

#include "match/ascii.h"
#include "match/boundary.h"
#include "match/unicode.h"

namespace paths_align::match {
namespace {

constexpr std::string_view kQuotes = "\"'`";
constexpr std::u32string_view kWordBreaks = U"，。、：；";

}  // namespace

const LineSoFar::State& LineSoFar::up_to(std::size_t at) {
  if (at <= read_) return state_;
  const std::size_t line_break = text_.substr(read_, at - read_).rfind('\n');
  if (line_break != std::string_view::npos) read_ += line_break;
  while (read_ < at) {
    const char byte = text_[read_];
    if (is_portable(byte)) {
      ++read_;
      continue;
    }
    const CodePoint c = is_ascii(byte) ? CodePoint{static_cast<unsigned char>(byte), 1}
                                       : code_point_at(text_, read_);
    const bool follows_colon = byte_at(text_, read_ - 1) == ':';
    if (byte == '/' || (byte == '\\' && follows_colon && !is_written_blank(text_, read_))) {
      state_.word_has_slash = true;
      if (follows_colon && state_.url_slashes == kNowhere && has_word_at(text_, read_, "//")) {
        state_.url_slashes = read_;
      }
    } else if (is_quote(byte) || is_blank(c.value) ||
               (c.size > 1 && kWordBreaks.find(c.value) != std::u32string_view::npos)) {
      state_.word_has_slash = false;
      state_.url_slashes = kNowhere;
      if (is_quote(byte)) {
        read_quote();
      } else {
        read_blank();
      }
    }
    read_ += c.size;
  }
  return state_;
}

void LineSoFar::read_blank() {
  if (is_line_break(text_[read_])) {
    in_quotes_ = {};
    state_.last_quote_closed = false;
    begin_value(read_ + 1, '\0');
  } else if (text_[read_] == ' ' && read_ > state_.value_begin &&
             !is_one_of(text_[read_ - 1], " ,;:=-*")) {
    const bool is_flag = byte_at(text_, read_ + 1) == '-' && byte_at(text_, read_ + 2) != ' ';
    if (is_flag || begins_item(text_, read_ + 1)) state_.value_has_arguments = true;
  }
}

// Counting quotes is not enough: prose has apostrophes, and `"$(dirname "$0")"` nests.
void LineSoFar::read_quote() {
  std::size_t start = read_;
  while (byte_at(text_, start - 1) == '\\') --start;
  const char previous = byte_at(text_, start - 1);
  const bool has_string_prefix =
      is_one_of(previous, "bfru") && !is_alnum(byte_at(text_, start - 2));
  const bool is_apostrophe = text_[read_] == '\'' && is_alnum(previous) && !has_string_prefix &&
                             is_letter(byte_at(text_, read_ + 1));
  if (is_apostrophe) return;
  const bool is_escaped = (read_ - start) % 2 == 1;
  bool& inside = in_quotes_[kQuotes.find(text_[read_]) + (is_escaped ? kQuotes.size() : 0)];
  const bool must_open = is_blank(code_point_before(text_, start).value) ||
                         is_one_of(previous, "([{=,:+") || is_written_blank(text_, start - 2);
  const bool closes = !must_open && (inside || previous == ')' || previous == '}');
  inside = !closes;
  // Two marks with nothing between them may be one doubled mark, as in CSV or Markdown.
  state_.last_quote_closed = closes && previous != text_[read_];
  begin_value(closes ? kNowhere : read_ + 1, closes ? '\0' : text_[read_]);
}

void LineSoFar::begin_value(std::size_t begin, char quote) {
  state_.value_begin = begin;
  state_.value_quote = quote;
  state_.value_has_arguments = false;
}

}  // namespace paths_align::match
