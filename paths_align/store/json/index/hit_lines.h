#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace paths_align::store::json {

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
