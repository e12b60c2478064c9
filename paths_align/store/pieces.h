#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

#include "store/input.h"

namespace paths_align::store {

// Whether `test` passes for any piece of the file. Each piece repeats the end of the one before, so
// that any path, with what stands around it, lies whole in one of them. `test` is also told
// whether its piece is the first and whether it is the last. Holes are passed over.
inline constexpr std::size_t kPieceOverlap = 8192;

template <typename Test>
bool any_piece(Input& input, Test test) {
  if (input.is_head_whole()) return test(input.head(), true, true);
  constexpr std::size_t kSize = std::size_t{256} << 10;  // stays in the CPU's cache
  const std::unique_ptr<char[]> buffer(new char[kSize + kPadding]);
  for (std::uint64_t offset = 0;; offset += kSize - kPieceOverlap) {
    offset = std::max(offset + kPieceOverlap, input.skip_hole(offset)) - kPieceOverlap;
    const std::size_t count = input.read(offset, buffer.get(), kSize);
    if (test(std::string_view(buffer.get(), count), offset == 0, count < kSize)) return true;
    if (count < kSize) return false;
  }
}

// Fills the buffer as far as it can and returns the count; 0 at the end.
using Source = std::function<std::size_t(char* buffer, std::size_t size)>;

// Reads an Input or an os::File from its start.
template <typename File>
Source source_of(File& file) {
  return [&file, offset = std::uint64_t{0}](char* buffer, std::size_t size) mutable {
    const std::size_t count = file.read(offset, buffer, size);
    offset += count;
    return count;
  };
}

}  // namespace paths_align::store
