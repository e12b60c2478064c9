#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "match/finding.h"
#include "match/matcher.h"
#include "match/path.h"
#include "match/path_scan.h"

namespace paths_align::match {

// Finds the replacements and near misses in a decoded text. No rule looks past a line break, so it
// works a line at a time, in little memory. Keeps its buffers: use one per thread.
class Finder {
 public:
  // `use_filter` changes no result, and pays in a text of many lines.
  void reset(const Matcher& matcher, std::string_view text, bool use_filter = false);
  // The next findings, in order, valid until the next call; empty at the end of the text.
  std::span<const Finding> next();
  // All of them at once.
  std::vector<Finding> find_all(const Matcher& matcher, std::string_view text);

 private:
  bool collect_line();
  void finish_tail(std::size_t limit);
  bool is_settled(std::size_t begin, std::size_t end);

  const Matcher* matcher_ = nullptr;
  std::string_view text_;
  PathScan scan_;
  PathScan::Item item_;
  bool has_item_ = false;
  std::size_t line_begin_ = 0;
  std::size_t line_end_ = 0;
  std::vector<Finding> findings_;

  // The last replacement, while its separators have yet to change sides.
  struct OpenTail {
    std::size_t index;
    std::size_t limit;
    Spelling spelling;
    Start start;
  };
  std::optional<OpenTail> open_tail_;

  PathScan second_scan_;
  std::string result_;
  std::vector<std::size_t> result_starts_;
};

// Where the rules take a path that stands alone, such as a link's target or the folder that a name
// is derived from. Nothing if it stays. Stored text with the same path gets the same answer.
std::optional<Path> moved(const Matcher& rules, const Path& path);

}  // namespace paths_align::match
