#include "run/reader.h"

#include <algorithm>
#include <cstring>

#include "store/sqlite/database.h"
#include "support/text.h"

namespace paths_align::run {

Format Reader::read(os::File& file, std::string_view name) {
  constexpr std::uint64_t kSmall = 1 << 20;  // cheaper to read whole than to read twice
  const std::uint64_t size = file.status().size;
  const bool is_lines =
      ends_with_ignoring_case(name, ".jsonl") || ends_with_ignoring_case(name, ".ndjson");
  const bool at_once = size <= kSmall && !is_lines;
  fill(file, at_once ? static_cast<std::size_t>(size) : store::sqlite::kHeader.size());
  if (bytes().starts_with(store::sqlite::kHeader)) return Format::database;
  if (is_lines) return Format::lines;
  if (size > store::kMaxDocumentSize) return Format::too_large;
  if (!at_once) fill(file, static_cast<std::size_t>(size));
  return Format::document;
}

void Reader::fill(os::File& file, std::size_t size) {
  if (size + store::kPadding > capacity_) {
    buffer_.reset();
    capacity_ = 0;
    const std::size_t capacity = std::max<std::size_t>(size + size / 8, 1 << 18) + store::kPadding;
    buffer_.reset(new char[capacity]);  // not zeroed, so untouched pages cost nothing
    capacity_ = capacity;
  }
  size_ = file.read(0, buffer_.get(), size);
  std::memset(buffer_.get() + size_, 0, store::kPadding);
}

store::Fault size_fault() {
  return {"limit",
          "it is larger than 1 GiB, the limit for one document. Split it, save it as JSON Lines "
          "(*.jsonl), or pass it over with --exclude"};
}

store::json::Source source_of(os::File& file) {
  return [&file, offset = std::uint64_t{0}](char* buffer, std::size_t size) mutable {
    const std::size_t count = file.read(offset, buffer, size);
    offset += count;
    return count;
  };
}

}  // namespace paths_align::run
