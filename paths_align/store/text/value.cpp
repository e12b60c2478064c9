#include "store/text/value.h"

#include <algorithm>
#include <iterator>

#include "match/ascii.h"

namespace paths_align::store::text {

void Value::add(std::string_view file, std::size_t begin, std::size_t end, char quote) {
  end = std::min(end, file.size());
  if (begin >= end) return;
  if (!pieces_.empty() && !pieces_.back().is_escape && pieces_.back().end == begin &&
      pieces_.back().quote == quote) {
    pieces_.back().end = end;
  } else {
    pieces_.push_back({text_.size(), begin, end, quote, false});
  }
  text_ += file.substr(begin, end - begin);
}

void Value::add_escape(std::size_t begin, std::size_t end, std::string_view meaning, char quote) {
  if (meaning.empty()) return;
  pieces_.push_back({text_.size(), begin, end, quote, true});
  text_ += meaning;
}

void Value::clear() {
  text_.clear();
  pieces_.clear();
}

void Value::remove_prefix(std::size_t size) {
  if (size >= text_.size()) return clear();
  Piece first = piece_at(size);
  first.begin = file_begin(size);
  first.offset = size;
  std::erase_if(pieces_, [size](const Piece& piece) { return piece.offset <= size; });
  pieces_.insert(pieces_.begin(), first);
  for (Piece& piece : pieces_) piece.offset -= size;
  text_.erase(0, size);
}

Value Value::within(const Value& outer) const {
  Value placed;
  for (std::size_t at = 0; at < text_.size(); ++at) {
    placed.add_escape(outer.file_begin(file_begin(at)), outer.file_end(file_end(at + 1)),
                      {&text_[at], 1}, quote_at(at));
  }
  return placed;
}

std::size_t Value::file_begin(std::size_t offset) const {
  if (offset == text_.size()) return file_end(offset);
  const Piece& piece = piece_at(offset);
  return piece.is_escape ? piece.begin : piece.begin + (offset - piece.offset);
}

std::size_t Value::file_end(std::size_t offset) const {
  const Piece& piece = piece_at(offset - 1);
  return piece.is_escape ? piece.end : piece.begin + (offset - piece.offset);
}

const Value::Piece& Value::piece_at(std::size_t offset) const {
  return *std::prev(std::partition_point(pieces_.begin(), pieces_.end(),
                                         [offset](const Piece& p) { return p.offset <= offset; }));
}

Value verbatim(std::string_view file, std::size_t begin, std::size_t end) {
  Value value;
  value.add(file, begin, end);
  return value;
}

std::string escaped(std::string_view text, std::string_view special, char escape) {
  std::string out;
  for (const char c : text) {
    if (match::is_one_of(c, special)) out += escape;
    out += c;
  }
  return out;
}

bool holds_any(std::string_view text, std::string_view bytes) {
  return text.find_first_of(bytes) != std::string_view::npos;
}

// With no early exit, so that compilers vectorise it.
bool is_ascii_text(std::string_view text) {
  unsigned char bits = 0;
  for (const char c : text) bits |= static_cast<unsigned char>(c);
  return bits < 0x80;
}

std::size_t line_end(std::string_view text, std::size_t at) {
  return match::skip_while(text, at, [](char c) { return !match::is_line_break(c); });
}

}  // namespace paths_align::store::text
