#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "store/encoding.h"
#include "store/pieces.h"

namespace paths_align::store::json {

// Whole lines as they are saved, with their line ends, followed by BlockIndex::kPadding.
struct Lines {
  std::string_view bytes;
  std::uint64_t first_number = 1;
  Encoding encoding;

  // Removes the first line, and returns it.
  std::string_view take() { return take(encoding.find_line_end(bytes, 0)); }
  // The same, if its size is known.
  std::string_view take(std::size_t size);
  // Removes the lines that end before `offset`.
  void skip_to(std::size_t offset);
};

// What Lines point into. It is aligned for the same reason as Input's buffer.
using LineBuffer =
    std::basic_string<char, std::char_traits<char>, boost::alignment::aligned_allocator<char, 64>>;

// Reads JSON Lines in blocks, so that memory is bounded by the longest line.
class LineReader {
 public:
  explicit LineReader(const Source& source);

  const Encoding& encoding() const { return encoding_; }
  std::string_view bom() const { return bom_; }
  // The next lines, which lie in `buffer`; none at the end. They are numbered from 1.
  Lines next(LineBuffer& buffer);

 private:
  std::size_t read(char* buffer, std::size_t size);

  const Source& source_;
  Encoding encoding_;
  std::string bom_;
  std::string unfinished_line_;
  bool exhausted_ = false;
};

}  // namespace paths_align::store::json
