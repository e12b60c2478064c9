#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "store/json/encoding.h"
#include "store/json/rewriter.h"

namespace paths_align::store::json {

// Reads JSON Lines in blocks of whole lines, so that memory is bounded by the longest line.
class LineReader {
 public:
  // `buffer` is the caller's, so that it serves many files.
  LineReader(const Source& source, std::string& buffer);

  const Encoding& encoding() const { return encoding_; }
  // Valid until the first call of next().
  std::string_view bom() const { return {buffer_.data(), encoding_.bom_size}; }
  // The next lines as saved, with their line ends, followed by kPadding; empty at the end.
  std::string_view next();
  // Removes the first line from such a block.
  std::string_view take_line(std::string_view& block) const;

 private:
  void read_more();
  std::size_t end_of_last_line(std::size_t searched) const;

  const Source& source_;
  std::string& buffer_;
  Encoding encoding_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  bool exhausted_ = false;
};

}  // namespace paths_align::store::json
