#include "profile/codex/line_table.h"

#include <algorithm>

namespace paths_align::profile::codex {

void LineTable::add(std::optional<std::int64_t> ordinal, std::uint64_t old_size,
                    std::uint64_t new_size) {
  Boundary& last = boundaries_.back();
  last.next = ordinal;
  boundaries_.push_back({last.before + static_cast<std::int64_t>(old_size),
                         last.after + static_cast<std::int64_t>(new_size),
                         ordinal ? ordinal : last.previous, std::nullopt});
  has_ordinals_ = has_ordinals_ || ordinal.has_value();
  has_shifted_ = has_shifted_ || old_size != new_size;
}

std::optional<std::int64_t> LineTable::start_of(std::int64_t ordinal, std::int64_t stored) const {
  return find(&Boundary::next, ordinal, stored);
}

std::optional<std::int64_t> LineTable::end_of(std::int64_t ordinal, std::int64_t stored) const {
  return find(&Boundary::previous, ordinal, stored);
}

std::optional<std::int64_t> LineTable::find(std::optional<std::int64_t> Boundary::*side,
                                            std::int64_t ordinal, std::int64_t stored) const {
  const auto by_offset = std::ranges::lower_bound(boundaries_, stored, {}, &Boundary::before);
  const bool is_boundary = by_offset != boundaries_.end() && by_offset->before == stored;
  if (is_boundary && (*by_offset).*side == ordinal) return by_offset->after;
  const auto by_ordinal = std::ranges::find(boundaries_, std::optional(ordinal), side);
  if (by_ordinal != boundaries_.end()) return by_ordinal->after;
  return is_boundary ? std::optional(by_offset->after) : std::nullopt;
}

}  // namespace paths_align::profile::codex
