#include "store/json/line_reader.h"

#include <cstring>

namespace paths_align::store::json {
namespace {

// Small enough to stay in the CPU's cache between reading and filtering.
constexpr std::size_t kBlockSize = std::size_t{256} << 10;

}  // namespace

LineReader::LineReader(const Source& source, std::string& buffer)
    : source_(source), buffer_(buffer) {
  while (end_ < 4 && !exhausted_) read_more();
  encoding_ = Encoding::detect({buffer_.data(), end_});
  begin_ = encoding_.bom_size;
}

std::string_view LineReader::next() {
  std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
  end_ -= begin_;
  for (std::size_t searched = 0;; read_more()) {
    begin_ = exhausted_ ? end_ : end_of_last_line(searched);
    if (begin_ > 0 || exhausted_) return {buffer_.data(), begin_};
    searched = end_ - end_ % encoding_.unit_size;
  }
}

std::string_view LineReader::take_line(std::string_view& block) const {
  const std::string_view line = block.substr(0, encoding_.find_line_end(block, 0));
  block.remove_prefix(line.size());
  return line;
}

void LineReader::read_more() {
  if (buffer_.size() < end_ + kBlockSize + kPadding) buffer_.resize(end_ + kBlockSize + kPadding);
  const std::size_t count = source_(buffer_.data() + end_, kBlockSize);
  end_ += count;
  exhausted_ = count == 0;
}

// 0 if no line ends after `searched`.
std::size_t LineReader::end_of_last_line(std::size_t searched) const {
  const std::string_view bytes(buffer_.data(), end_);
  std::size_t last = encoding_.find_line_end(bytes, searched);
  if (last == std::string_view::npos) return 0;
  if (encoding_.unit_size == 1) return bytes.rfind('\n') + 1;
  for (std::size_t end = last; end != std::string_view::npos;) {
    last = end;
    end = encoding_.find_line_end(bytes, last);
  }
  return last;
}

}  // namespace paths_align::store::json
