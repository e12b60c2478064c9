#include "match/counted_text.h"

#include <algorithm>
#include <charconv>

#include "match/ascii.h"
#include "match/byte_search.h"
#include "match/path.h"
#include "match/vector_search.h"

namespace paths_align::match {
namespace {

constexpr std::size_t kMostDigits = 9;

struct Length {
  std::size_t value = 0;
  std::size_t after = 0;  // the position after its colon; 0 if there is no length
};

// `20:`
Length length_at(std::string_view text, std::size_t at) {
  const std::size_t colon = skip_while(text.substr(0, at + kMostDigits), at, is_digit);
  if (colon == at || byte_at(text, colon) != ':') return {};
  Length length{0, colon + 1};
  std::from_chars(text.data() + at, text.data() + colon, length.value);
  return length;
}

// Whether bencode goes on, or comes to its end, at `at`.
bool is_bencode_at(std::string_view text, std::size_t at) {
  constexpr std::size_t kDeepest = 32;
  const std::size_t token =
      skip_while(text.substr(0, at + kDeepest), at, [](char c) { return is_one_of(c, "dle"); });
  if (token >= text.size() || is_line_break(text[token])) {
    return token > at && text[token - 1] == 'e';
  }
  const char second = byte_at(text, token + 1);
  return length_at(text, token).after > 0 ||
         (text[token] == 'i' && (is_digit(second) || second == '-'));
}

// A whole list or dictionary, such as `d4:path6:/a/olde`.
bool is_bencode_document(std::string_view text) {
  if (!is_one_of(byte_at(text, 0), "dl")) return false;
  const Length first =
      length_at(text, skip_while(text, 0, [](char c) { return is_one_of(c, "dl"); }));
  return first.after > 0 && is_bencode_at(text, first.after + first.value) &&
         text[text.find_last_not_of("\r\n")] == 'e';
}

// Where the bencoded string that begins at `start` ends; 0 if there is none. A line number or a
// port looks the same, so the length has to lead exactly to the next token, or to the comma that
// ends a netstring.
std::size_t end_of_bencode_string(std::string_view text, std::size_t start, std::size_t least_end) {
  if (byte_at(text, start - 1) != ':') return 0;
  // The string before it may end in digits.
  for (std::size_t at = start - 2; start - at <= kMostDigits && is_digit(byte_at(text, at)); --at) {
    const std::size_t end = start + length_at(text, at).value;
    if (end < least_end || byte_at(text, at - 1) == ':') continue;
    if (end == text.size() || byte_at(text, end) == ',' || is_bencode_at(text, end)) return end;
  }
  return 0;
}

// The colon of the next `s:` that begins a word, or the text's size.
std::size_t find_php_length(std::string_view text, std::size_t from) {
  from = find_after<':'>(text, "s", from);
  while (from < text.size() && is_alnum(byte_at(text, from - 2))) {
    from = find_after<':'>(text, "s", from + 1);
  }
  return from;
}

// R counts `\n` and `\040` as one byte each.
std::size_t size_without_escapes(std::string_view text) {
  std::size_t size = 0;
  for (std::size_t at = 0; at < text.size(); ++size)
    at += text[at] != '\\' ? 1 : is_digit(byte_at(text, at + 1)) ? 4 : 2;
  return size;
}

// Blank lines do not count, and two others may be a coincidence.
bool has_equal_lines(std::string_view text) {
  std::size_t width = 0;
  std::size_t lines = 0;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
    end = skip_while(text, at, [](char c) { return !is_line_break(c); });
    if (skip_while(text, at, [](char c) { return is_one_of(c, " \t"); }) >= end) continue;
    if (lines++ > 0 && end - at != width) return false;
    width = end - at;
  }
  return lines > 2;
}

}  // namespace

bool CountedText::covers(std::size_t start, std::size_t end) {
  if (read_ == 0 && is_bencode_document(text_)) covered_end_ = text_.size();
  read_php_up_to(start);
  if (start >= covered_end_) covered_end_ = end_of_bencode_string(text_, start, end);
  return start < covered_end_;
}

void CountedText::read_php_up_to(std::size_t at) {
  while (true) {
    read_ = std::max(read_, covered_end_);
    if (read_ >= at) return;
    read_ = find_php_length(text_.substr(0, at), read_);
    if (read_ == at) return;
    const Length length = length_at(text_, ++read_);
    const std::size_t quote = skip_all(text_, length.after, '\\');
    if (length.after == 0 || byte_at(text_, quote) != '"') continue;
    // Escapes, as in an SQL dump, make the text longer than its count.
    covered_end_ = ByteSearch<0, ';', '\n'>::find(
        text_, std::min(quote + 1 + length.value, text_.size()),
        [this](std::size_t end) { return text_[end] == '\n' || text_[end - 1] == '"'; });
  }
}

void CountedLines::start(std::string_view block) {
  const std::size_t reach = spans_.empty() ? 0 : spans_.back().second;
  spans_.clear();
  if (reach > block_.size()) spans_.emplace_back(0, reach - block_.size());
  block_ = block;
  in_lines_ = CountedText(block);
  if (blocks_ == 0) has_equal_lines_ = has_equal_lines(block);
  // A format that counts does so from its start, so the rest of any other file costs nothing.
  if (++blocks_ > 1 && !has_counts_) return;
  for (std::size_t line = 0, end = 0; (end = block.find('\n', line)) < block.size();
       line = end + 1) {
    if (spans_.empty() || line >= spans_.back().second) add_span(line, end);
  }
  has_counts_ = has_counts_ || !spans_.empty();
}

void CountedLines::add_span(std::size_t line, std::size_t line_end) {
  std::string_view label = block_.substr(line, line_end - line);
  if (label.ends_with('\r')) label.remove_suffix(1);
  const std::string_view digits = label.substr(label.find_last_not_of("0123456789") + 1);
  if (digits.empty() || digits.size() > kMostDigits) return;
  label.remove_suffix(digits.size());
  std::size_t size = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), size);

  std::size_t begin = line_end + 1;
  const bool is_header = has_word_at(label, 0, "content-length:");
  if (is_header) {  // the text begins after an empty line
    const std::string_view rest = block_.substr(line_end, 1024);
    const std::size_t gap = std::min(rest.find("\n\n"), rest.find("\n\r\n"));
    if (gap == std::string_view::npos) return;
    begin = block_.find('\n', line_end + gap + 1) + 1;
  }
  const std::size_t end = begin + size;
  const bool is_sure = is_header || label == "$" || label == "data " ||
                       (label.size() == 2 && is_upper(label[0]) && label[1] == ' ');
  if (is_sure) {
    if (end >= block_.size() || is_line_break(block_[end]) || block_[end - 1] == '\n')
      spans_.emplace_back(begin, end);
    return;
  }
  // After `port 22` or a bare number, only a line of just that length is no coincidence.
  const std::string_view next = block_.substr(begin, 4 * size + 1);
  const std::string_view value = next.substr(0, next.find_first_of("\r\n"));
  const bool is_last = begin + value.size() == block_.size();
  if (size == 0 || (value.size() == next.size() && !is_last)) return;
  if (label.empty() ? value.size() == size || size_without_escapes(value) == size
                    : value.size() == size && !is_one_of('=', label) && begins_like_path(value)) {
    spans_.emplace_back(begin, begin + value.size());
  }
}

bool CountedLines::covers(std::size_t start, std::size_t end) {
  if (blocks_ == 0) return false;
  const auto span = std::ranges::partition_point(
      spans_, [start](const auto& each) { return each.second <= start; });
  return (span != spans_.end() && span->first <= start) || in_lines_.covers(start, end);
}

bool CountedLines::is_in_fixed_column(std::size_t at) const {
  if (!has_equal_lines_) return false;
  const std::size_t end = std::min(block_.find_first_of(" \r\n", at), block_.size());
  const std::size_t next = skip_all(block_, end, ' ');
  return next > end + 1 && byte_at(block_, next) != '#';
}

bool may_lie_in_counted_text(std::string_view text, std::size_t line) {
  const std::size_t first = skip_while(text, 0, [](char c) { return is_one_of(c, "dl"); });
  if (first > 0 && length_at(text, first).after > 0) return true;
  for (std::size_t colon = find_after<':'>(text, "s"); colon < text.size();
       colon = find_after<':'>(text, "s", colon + 1)) {
    if (is_digit(byte_at(text, colon + 1))) return true;
  }
  return ByteSearch<0, ':'>::find(text, line, [text](std::size_t colon) {
           return is_digit(byte_at(text, colon - 1)) && byte_at(text, colon + 1) != ' ';
         }) < text.size();
}

}  // namespace paths_align::match
