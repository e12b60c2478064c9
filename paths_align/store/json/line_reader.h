#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "store/json/encoding.h"
#include "store/json/rewriter.h"

namespace paths_align::store::json {

// Whole lines as they are saved, with their line ends, followed by kPadding.
struct Lines {
  std::string_view bytes;
  std::uint64_t first_number = 1;
  Encoding encoding;
  std::span<const std::size_t> sizes;  // of each line

  // Removes the first line, and returns it.
  std::string_view take();
  // Removes the lines that end before `offset`.
  void skip_to(std::size_t offset);
};

// What Lines point into.
struct LineBuffer {
  std::string bytes;
  std::vector<std::size_t> sizes;
};

// Reads JSON Lines in blocks, so that memory is bounded by the longest line.
class LineReader {
 public:
  explicit LineReader(const Source& source);

  const Encoding& encoding() const { return encoding_; }
  std::string_view bom() const { return bom_; }
  // The next lines, which lie in `buffer`; none at the end.
  Lines next(LineBuffer& buffer);

 private:
  std::size_t read(char* buffer, std::size_t size);

  const Source& source_;
  Encoding encoding_;
  std::string bom_;
  std::string unfinished_line_;
  std::uint64_t next_number_ = 1;
  bool exhausted_ = false;
};

}  // namespace paths_align::store::json
