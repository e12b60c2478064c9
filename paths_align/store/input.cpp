#include "store/input.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "match/ascii.h"
#include "support/files.h"

namespace paths_align::store {

Input::Input(os::FileSystem& fs, std::function<void()> check_cancelled)
    : fs_(fs), check_cancelled_(std::move(check_cancelled)) {}

void Input::open(std::string_view path) {
  close();
  path_ = path;
  name_size_ = name_of(path_).size();
  require_closed_here(path_);
  file_ = fs_.open(path_);
  status_ = file_->status();
}

void Input::open_file(std::string_view path) {
  constexpr std::uint64_t kSmall = 1 << 20;  // cheaper to read whole than to read twice
  constexpr std::size_t kHeadSize = 8192;
  open(path);
  fill(status_.size <= kSmall ? static_cast<std::size_t>(status_.size) : kHeadSize);
}

void Input::open_start(std::string_view path) {
  constexpr std::uint64_t kTiny = 4096;
  constexpr std::size_t kHeadSize = 1024;
  open(path);
  fill(status_.size <= kTiny ? static_cast<std::size_t>(status_.size) : kHeadSize);
}

void Input::open_link(std::string_view path) {
  close();
  path_ = path;
  name_size_ = name_of(path_).size();
  const std::string target = fs_.read_link(path_);
  status_ = fs_.status(path_);
  status_.type = os::FileType::link;
  reserve(target.size());
  size_ = target.copy(data(), target.size());
  is_whole_ = true;
}

std::string_view Input::bytes() {
  if (!is_whole_) fill(static_cast<std::size_t>(status_.size));
  return head();
}

std::size_t Input::read(std::uint64_t offset, char* buffer, std::size_t size) {
  check_cancelled_();
  if (!is_whole_) return file_->read(offset, buffer, size);
  return offset < size_ ? head().copy(buffer, size, static_cast<std::size_t>(offset)) : 0;
}

void Input::reserve(std::size_t size) {
  if (size + kPadding <= capacity_) return;
  buffer_.reset();
  capacity_ = size_ = 0;
  const std::size_t capacity = std::max<std::size_t>(size + size / 8, 1 << 18) + kPadding;
  // Not zeroed, so untouched pages cost nothing.
  buffer_.reset(new CacheLine[capacity / sizeof(CacheLine) + 1]);
  capacity_ = capacity;
}

void Input::fill(std::size_t size) {
  reserve(size);
  size_ = file_->read(0, data(), size);
  std::memset(data() + size_, 0, kPadding);
  is_whole_ = size == status_.size;
}

bool is_below(const Input& input, std::string_view folder) {
  const std::string_view path = input.path();
  for (auto at = path.find(folder); at != std::string_view::npos; at = path.find(folder, at + 1)) {
    if (match::is_separator(match::byte_at(path, at - 1)) &&
        match::is_separator(match::byte_at(path, at + folder.size()))) {
      return true;
    }
  }
  return false;
}

}  // namespace paths_align::store
