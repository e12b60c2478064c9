#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace paths_align::profile::codex {

// Where the lines of one rollout end, before and after it is rewritten.
//
// Codex stores an ordinal, the number of a line, beside each byte offset. An offset that agrees
// with its ordinal follows its line. One that does not, as after a plain search and replace or an
// undo, is worked out from the ordinal alone. So a second repair changes nothing, and offsets
// that another tool has broken are mended.
class LineTable {
 public:
  void add(std::optional<std::int64_t> ordinal, std::uint64_t old_size, std::uint64_t new_size);
  bool has_ordinals() const { return has_ordinals_; }
  bool has_shifted() const { return has_shifted_; }

  // The new value of an offset that stands for the start or the end of a line. Nothing if the
  // rollout has no such place.
  std::optional<std::int64_t> start_of(std::int64_t ordinal, std::int64_t stored) const;
  std::optional<std::int64_t> end_of(std::int64_t ordinal, std::int64_t stored) const;

 private:
  // The place after one line and before the next.
  struct Boundary {
    std::int64_t before = 0;
    std::int64_t after = 0;
    std::optional<std::int64_t> previous;  // the last ordinal so far; a damaged line has none
    std::optional<std::int64_t> next;
  };

  std::optional<std::int64_t> find(std::optional<std::int64_t> Boundary::*side,
                                   std::int64_t ordinal, std::int64_t stored) const;

  std::vector<Boundary> boundaries_ = std::vector<Boundary>(1);
  bool has_ordinals_ = false;
  bool has_shifted_ = false;
};

}  // namespace paths_align::profile::codex
