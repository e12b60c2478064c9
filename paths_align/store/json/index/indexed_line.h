#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "match/filter.h"
#include "store/json/index/block_index.h"
#include "store/json/syntax.h"

namespace paths_align::store::json {

// The quick way through the lines of a block, one after another, for lines as programs write them.
// It only ever says yes: a line that it does not take is for the Parser, which has the last word.
class IndexedLine {
 public:
  // As BlockIndex::read().
  bool start_block(std::string_view block, const match::Filter& filter);
  // Reads the first line of `rest`, which is all of the block after the last line that was read.
  // Returns its size.
  std::size_t read(std::string_view rest);

  // Whether it ends in `}` or `]`, and has no control character and no invalid escape. If not,
  // nothing below may be used.
  bool is_plain() const { return is_plain_; }
  // The line without its line end.
  std::string_view text() const { return text_; }
  // Rising offsets in the line. Every mention of an old path has one within its own bytes.
  std::span<const std::uint32_t> hits() const { return hits_; }
  // Whether a printable ASCII character is written like `\u003a`.
  bool has_escaped_ascii() const { return has_escaped_ascii_; }

  // Checks the grammar, and shows `visitor` the strings that hold a hit, keys included, and the way
  // to them. The other members of an object are left out, and those of a list are shown as scalars.
  // False at anything but plain JSON.
  bool walk_to_hits(JsonVisitor& visitor);

 private:
  bool examine(std::string_view rest, std::uint32_t at);

  BlockIndex index_;
  const match::Filter* filter_ = nullptr;
  const char* block_ = nullptr;
  std::string_view text_;
  const std::uint32_t* mark_ = nullptr;
  const std::uint32_t* first_quote_ = nullptr;
  const std::uint32_t* last_quote_read_ = nullptr;
  std::vector<std::uint32_t> hits_;
  bool is_plain_ = false;
  bool has_escaped_ascii_ = false;
};

// Cuts the lines that hold a hit out of a string that is still encoded. A tool's output may have
// a thousand lines and one path, and no rule looks past a line break, so the rest need no decoding.
//
// What does span lines is JSON in the string, and text with its length in front of it. Where there
// may be either, the part is all of the string, or all that is left.
class HitLines {
 public:
  // `raw` is a valid string in `line`, and has no ASCII character written like `\u003a`. `hits` are
  // offsets in `line`, from the string's first on.
  HitLines(std::string_view line, std::string_view raw, std::span<const std::uint32_t> hits);

  // The next part, with the line breaks on both sides of it; empty at the end.
  std::string_view next();

 private:
  bool is_line_break(std::size_t at) const;
  std::size_t line_break_before(std::size_t at) const;
  std::size_t line_break_after(std::size_t at) const;

  std::string_view raw_;
  std::size_t offset_;
  std::span<const std::uint32_t> hits_;
  std::size_t done_ = 0;  // where the last part's closing line break begins
};

// Whether an encoded string may hold JSON, to judge by its start.
bool may_hold_json(std::string_view raw);

}  // namespace paths_align::store::json
