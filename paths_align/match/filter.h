#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "match/sieve.h"

namespace paths_align::match {

// Rules out text that cannot hold an old path, without decoding it.
//
// Searching for the path itself would miss most spellings, and would cost more with every rule.
// But in all of them, at any depth of escaping, each name follows a `/` or a `\`. So the filter
// looks for a separator and then the start of one name of each path, called its needle. An escape
// (`\u0073`, `%73`) that could stand for one of those bytes is a hit by itself, and so is a NUL.
class Filter {
 public:
  Filter();

  void add(std::string_view neutral);

  // The position of the first hit at or after `from`, or the text's size. Every mention of an old
  // path has a hit within its own bytes, so a string or a line that has none need not be read.
  std::size_t find(std::string_view text, std::size_t from = 0) const;
  bool passes(std::string_view text) const { return find(text) < text.size(); }

  // These two are for a caller that passes over the text anyway, and looks for hits as it goes.
  // The byte at `at` is `/`, `\`, `%` or NUL.
  bool is_hit(std::string_view text, std::size_t at) const;
  // A rough test before that, made for vectors. Each of the next two bytes has a veto, by its low
  // four bits. If the `/`, `\` or `%` shares a bit with either veto, it is no hit.
  using Vetoes = std::array<std::array<std::uint8_t, 16>, 2>;
  const Vetoes& vetoes() const { return vetoes_; }

 private:
  void let_pass(std::size_t follower, std::string_view bytes, std::uint8_t veto);
  bool has_needle_at(std::string_view text, std::size_t at) const;
  bool escapes_something_sought(std::string_view text, std::size_t digits) const;

  Sieve sieve_;
  Vetoes vetoes_{};
  // Up to eight bytes each, without regard to case. Sorted.
  std::vector<std::uint64_t> needles_;
  // For each first byte, a bit for each size that a needle has.
  std::array<std::uint8_t, 256> needle_sizes_{};
  std::bitset<256> sought_;
  // Set by a path with no name that starts in plain ASCII, such as `D:\` or `/项目`.
  bool takes_any_separator_ = false;
};

}  // namespace paths_align::match
