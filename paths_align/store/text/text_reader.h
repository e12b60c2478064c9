#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "store/encoding.h"
#include "store/input.h"

namespace paths_align::store::text {

// Reads a text file as UTF-8, less its byte order mark. Bytes that are not UTF-8 pass as they are.
class TextReader {
 public:
  explicit TextReader(Input& input);

  const Encoding& encoding() const { return encoding_; }
  // The next lines; empty at the end. A line of many megabytes is cut where no path can be.
  std::string_view next_block();
  // All the text at once, and nothing after that.
  std::string_view all();

 private:
  void read_more();
  std::size_t find_cut(std::size_t searched) const;

  Input& input_;
  Encoding encoding_;
  std::uint64_t offset_;
  bool exhausted_ = false;
  std::string text_;
  std::size_t handed_out_ = 0;
  std::string bytes_;
  std::string decoded_;
};

}  // namespace paths_align::store::text
