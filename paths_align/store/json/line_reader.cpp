#include "store/json/line_reader.h"

#include <algorithm>
#include <utility>

namespace paths_align::store::json {
namespace {

// Small enough to stay in the CPU's cache from reading to writing.
constexpr std::size_t kBlockSize = std::size_t{256} << 10;
constexpr std::size_t kLongestBom = 4;

}  // namespace

std::string_view Lines::take() {
  const std::string_view line = bytes.substr(0, sizes.front());
  bytes.remove_prefix(line.size());
  sizes = sizes.subspan(1);
  ++first_number;
  return line;
}

void Lines::skip_to(std::size_t offset) {
  while (!sizes.empty() && sizes.front() <= offset) offset -= take().size();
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
  auto& [bytes, sizes] = buffer;
  bytes.resize(std::max(bytes.size(), unfinished_line_.size()));
  std::size_t size = unfinished_line_.copy(bytes.data(), unfinished_line_.size());
  std::size_t end = 0;  // of the last whole line
  sizes.clear();
  std::size_t searched = 0;
  do {
    bytes.resize(std::max(bytes.size(), size + kBlockSize + kPadding));
    if (!exhausted_) size += read(bytes.data() + size, kBlockSize);
    const std::string_view filled(bytes.data(), size);
    for (std::size_t at = encoding_.find_line_end(filled, searched); at != std::string_view::npos;
         at = encoding_.find_line_end(filled, at)) {
      sizes.push_back(at - std::exchange(end, at));
    }
    searched = size - size % encoding_.unit_size;
  } while (sizes.empty() && !exhausted_);
  if (exhausted_ && end < size) sizes.push_back(size - std::exchange(end, size));
  unfinished_line_.assign(bytes, end, size - end);
  const Lines lines{{bytes.data(), end}, next_number_, encoding_, sizes};
  next_number_ += sizes.size();
  return lines;
}

std::size_t LineReader::read(char* buffer, std::size_t size) {
  const std::size_t count = source_(buffer, size);
  exhausted_ = count == 0;
  return count;
}

}  // namespace paths_align::store::json
