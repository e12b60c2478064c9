#pragma once

#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

namespace paths_align::match {

// Finds text that has its length written in front of it, as in PHP's `s:6:"/a/old";` and bencode's
// `6:/a/old`. A path of another length would make the whole value unreadable.
class CountedText {
 public:
  explicit CountedText(std::string_view text) : text_(text) {}

  // Whether the path from `start` to `end` lies in such text. Ask from left to right.
  bool covers(std::size_t start, std::size_t end);

 private:
  void read_php_up_to(std::size_t at);

  std::string_view text_;
  std::size_t read_ = 0;
  std::size_t covered_end_ = 0;
};

// The same for a file whose lengths may stand on earlier lines, as Redis writes `$6`, Subversion
// `V 6` and R `6` above `/a/old`. Any line may end in a number, so that has to lead exactly to the
// end of a line.
class CountedLines {
 public:
  // Moves on to the next block of whole lines.
  void start(std::string_view block);
  // As CountedText::covers().
  bool covers(std::size_t start, std::size_t end);
  // Whether every line has the same length, and the path that goes on at `at` is padded to fit.
  bool is_in_fixed_column(std::size_t at) const;

 private:
  void add_span(std::size_t line, std::size_t line_end);

  std::string_view block_;
  CountedText in_lines_{{}};
  std::vector<std::pair<std::size_t, std::size_t>> spans_;  // the last may end in a later block
  std::size_t blocks_ = 0;
  bool has_counts_ = false;
  bool has_equal_lines_ = false;
};

// Whether CountedText may need more than the last line of `text`, which begins at `line`, to judge
// the paths in that line. It reads no escapes, so the text may be that of a JSON string.
bool may_lie_in_counted_text(std::string_view text, std::size_t line);

}  // namespace paths_align::match
