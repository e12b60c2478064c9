#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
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
  std::uint32_t rule = 0;  // of a replacement: the last that moved it, among the matcher's moves
  // For a path from the home folder, the size of its `~/` or `$HOME/`. That either stays, just
  // before the head, or is the start of what the head replaces.
  unsigned char kept_home = 0;
  unsigned char replaced_home = 0;

  bool is_from_home() const { return kept_home + replaced_home > 0; }
  std::size_t path_begin() const { return head.begin - kept_home; }
  // What the head replaces in `text`, less a `$HOME/`, whose signs are no part of any name.
  std::string_view stored_names(std::string_view text) const {
    return text.substr(0, head.end).substr(std::min(head.begin + replaced_home, head.end));
  }
  bool replaces() const { return near_miss == NearMiss::none; }
  std::size_t end() const { return tail.empty() ? head.end : tail.back().end; }
};

// Appends `text` from `begin` to `end` with the findings, which lie in between, applied.
void append_edited(std::string& out, std::string_view text, std::size_t begin, std::size_t end,
                   std::span<const Finding> findings);

// The head, and then the tail. `AnyFinding` may be const.
template <typename AnyFinding, typename Visit>
void for_each_edit(AnyFinding& finding, Visit visit) {
  visit(finding.head);
  for (auto& edit : finding.tail) visit(edit);
}

}  // namespace paths_align::match
