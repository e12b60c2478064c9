#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace paths_align::match {

// Why text that spells an old path was left.
enum class NearMiss : unsigned char {
  none,
  longer_path,
  longer_name,
  space,
  copy_suffix,
  closing_tag,
  no_separator,
  unknown_next_name,
  matches_again,
  punctuation,
  sibling,
  counted,
  other_system,
};

std::string_view explain(NearMiss reason);

struct Edit {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string text;
};

// One stored path: its replacement, or the reason that it has none.
struct Finding {
  Edit head;
  // Later edits of the same path, in order: separators that change sides, or quotes.
  std::vector<Edit> tail;
  NearMiss near_miss = NearMiss::none;
  // The new path has backslashes or `%XX` wherever a shell would need quotes.
  bool is_escaped = false;

  bool replaces() const { return near_miss == NearMiss::none; }
  std::size_t end() const { return tail.empty() ? head.end : tail.back().end; }
};

// Appends `text` from `begin` to `end` with the findings, which lie in between, applied.
void append_edited(std::string& out, std::string_view text, std::size_t begin, std::size_t end,
                   std::span<const Finding> findings);

}  // namespace paths_align::match
