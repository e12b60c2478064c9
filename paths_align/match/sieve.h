#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace paths_align::match {

// Tests 64 places of a text at once for a few short shapes, with vector table look-ups.
//
// A shape is a mark (`/`, `\`, `%` or NUL) and up to four bytes after it. Of those only the low
// four bits are compared, which ignores letter case and lets a few other places through. The caller
// checks what is left. Stopping at every mark instead would cost a mispredicted branch each time.
class Sieve {
 public:
  static constexpr std::size_t kGroups = 8;
  static constexpr std::size_t kFollowers = 4;
  static constexpr std::size_t kBlockSize = 64;

  struct Block {
    std::size_t begin;
    std::uint64_t places;  // a bit for each byte from `begin` on that may start a shape
  };

  // For each position and each value of the low four bits, a bit for each group that takes it.
  using Tables = std::array<std::array<std::uint8_t, 16>, 1 + kFollowers>;

  Sieve();

  // Each view lists the bytes that one position may hold; an empty one stands for any byte. Shapes
  // in one group are mixed position by position, so the more there are, the more gets through.
  void add(std::size_t group, std::string_view marks,
           std::initializer_list<std::string_view> followers);

  // The first block at or after `from` that has such a place. If `places` is 0, the text from
  // `begin` on was not tested, because too little is left or the CPU lacks the instructions.
  Block next(std::string_view text, std::size_t from) const;

 private:
  Tables groups_{};
  Block (*sift_)(const Tables&, std::string_view, std::size_t) = nullptr;  // the one for this CPU
};

}  // namespace paths_align::match
