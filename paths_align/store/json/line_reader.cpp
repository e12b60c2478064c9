#include "store/json/line_reader.h"

#include <algorithm>

#include "store/json/index/block_index.h"

namespace paths_align::store::json {
namespace {

// Small enough to stay in the CPU's cache from reading to writing.
constexpr std::size_t kBlockSize = std::size_t{256} << 10;
constexpr std::size_t kLongestBom = 4;

}  // namespace

std::string_view Lines::take(std::size_t size) {
  const std::string_view line = bytes.substr(0, size);
  bytes.remove_prefix(line.size());
  ++first_number;
  return line;
}

void Lines::skip_to(std::size_t offset) {
  while (!bytes.empty()) {
    const std::size_t size = std::min(encoding.find_line_end(bytes, 0), bytes.size());
    if (size > offset) return;
    offset -= take(size).size();
  }
}

LineReader::LineReader(const Source& source) : source_(source), unfinished_line_(kLongestBom, ' ') {
  std::size_t size = 0;
  while (size < kLongestBom && !exhausted_) {
    size += read(unfinished_line_.data() + size, kLongestBom - size);
  }
  unfinished_line_.resize(size);
  encoding_ = Encoding::detect(unfinished_line_);
  bom_ = unfinished_line_.substr(0, encoding_.bom_size);
  unfinished_line_.erase(0, encoding_.bom_size);
}

Lines LineReader::next(LineBuffer& buffer) {
  buffer.resize(std::max(buffer.size(), unfinished_line_.size()));
  std::size_t size = unfinished_line_.copy(buffer.data(), unfinished_line_.size());
  std::size_t end = 0;  // of the last whole line
  std::size_t searched = 0;
  do {
    buffer.resize(std::max(buffer.size(), size + kBlockSize + BlockIndex::kPadding));
    if (!exhausted_) size += read(buffer.data() + size, kBlockSize);
    end = exhausted_ ? size : encoding_.find_last_line_end({buffer.data(), size}, searched);
    searched = size - size % encoding_.unit_size;
  } while (end == 0 && !exhausted_);
  unfinished_line_.assign(buffer.data() + end, size - end);
  return {{buffer.data(), end}, 1, encoding_};
}

std::size_t LineReader::read(char* buffer, std::size_t size) {
  const std::size_t count = source_(buffer, size);
  exhausted_ = count == 0;
  return count;
}

}  // namespace paths_align::store::json
