#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include "store/input.h"

namespace paths_align::store {

// Whether `test` passes for any piece of the file. Each piece repeats the end of the one before, so
// that any path, with what stands around it, lies whole in one of them. `test` is also told
// whether its piece is the first and whether it is the last.
inline constexpr std::size_t kPieceOverlap = 8192;

template <typename Test>
bool any_piece(Input& input, Test test) {
  if (input.is_head_whole()) return test(input.head(), true, true);
  constexpr std::size_t kSize = std::size_t{256} << 10;  // stays in the CPU's cache
  const std::unique_ptr<char[]> buffer(new char[kSize + kPadding]);
  for (std::uint64_t offset = 0;; offset += kSize - kPieceOverlap) {
    const std::size_t count = input.read(offset, buffer.get(), kSize);
    if (test(std::string_view(buffer.get(), count), offset == 0, count < kSize)) return true;
    if (count < kSize) return false;
  }
}

}  // namespace paths_align::store
