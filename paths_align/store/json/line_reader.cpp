#include "store/json/line_reader.h"

#include <algorithm>

namespace paths_align::store::json {
namespace {

// Small enough to stay in the CPU's cache from reading to writing.
constexpr std::size_t kBlockSize = std::size_t{256} << 10;
constexpr std::size_t kLongestBom = 4;

}  // namespace

std::string_view Lines::take() {
  const std::string_view line = bytes.substr(0, encoding.find_line_end(bytes, 0));
  bytes.remove_prefix(line.size());
  ++first_number;
  return line;
}

void Lines::skip_to(std::size_t offset) {
  const std::string_view before = bytes.substr(0, offset);
  std::size_t skipped = 0;
  for (std::size_t end = 0; end != std::string_view::npos;) {
    skipped = end;
    end = encoding.find_line_end(before, skipped);
    if (end != std::string_view::npos) ++first_number;
  }
  bytes.remove_prefix(skipped);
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

Lines LineReader::next(std::string& buffer) {
  const auto make_room = [&buffer](std::size_t size) {
    buffer.resize(std::max(buffer.size(), size + kBlockSize + kPadding));
  };
  make_room(unfinished_line_.size());
  std::size_t size = unfinished_line_.copy(buffer.data(), unfinished_line_.size());
  std::size_t end = 0;
  Lines unseen{{}, next_number_, encoding_};
  for (std::size_t searched = 0; end == 0 && !exhausted_;) {
    make_room(size);
    size += read(buffer.data() + size, kBlockSize);
    unseen.bytes = {buffer.data() + searched, size - searched};
    unseen.skip_to(unseen.bytes.size());
    if (unseen.first_number > next_number_) end = size - unseen.bytes.size();
    searched = size - size % encoding_.unit_size;
  }
  if (exhausted_) end = size;
  unfinished_line_.assign(buffer, end, size - end);
  const Lines lines{{buffer.data(), end}, next_number_, encoding_};
  next_number_ = unseen.first_number;
  return lines;
}

std::size_t LineReader::read(char* buffer, std::size_t size) {
  const std::size_t count = source_(buffer, size);
  exhausted_ = count == 0;
  return count;
}

}  // namespace paths_align::store::json
