#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "match/ascii.h"
#include "match/filter.h"
#include "match/path.h"
#include "match/path_trie.h"

namespace paths_align::match {

struct Rule {
  Path from;  // never `/`
  Path to;
  // Set for a root too short to trust: the rule then takes only a string that is exactly `from`,
  // and paths whose next name is listed here.
  std::optional<std::vector<std::string>> next_names;
  // What lay beside `from` when the move was first seen, and has a longer name that begins with
  // its name, such as `TV Kids` beside `TV`. Text that spells one of these is a near miss.
  std::vector<std::string> siblings;
};

// Alternatives: at one place in a text, the rule with the longest `from` that matches is taken.
using Stage = std::vector<Rule>;

// Rules made ready for matching. A path passes through each stage once, in order, and counts as
// one replacement. Immutable, so threads share it.
class Matcher {
 public:
  enum class Role : unsigned char {
    to_inside_from,  // text under it has been moved already
    from,
    to,
  };

  // One way to spell one side of a rule.
  struct Pattern {
    std::uint32_t stage;
    std::uint32_t rule;
    Role role;
    std::string_view mount;  // `/`, `/mnt/` or `/cygdrive/`, if that is how it names a drive
  };

  // A rule with its paths in neutral form.
  struct Move {
    std::string from;
    std::string to;
    std::optional<PathTrie> next_names;

    bool is_from_bare_drive() const { return root_of(from) == Root::drive && from.size() == 2; }
  };

  explicit Matcher(std::vector<Stage> stages);

  // The patterns that `path` begins with: by stage, then the longest first, then by role.
  void look_up(const PathView& path, std::vector<PathTrie::Hit>& hits) const;
  // A quick test of the byte after a POSIX path's first slash.
  bool may_follow_root(char c) const { return !is_ascii(c) || after_root_[to_lower(c)]; }
  const Pattern& pattern(const PathTrie::Hit& hit) const { return patterns_[hit.id]; }
  const Move& move(const PathTrie::Hit& hit) const { return moves_[pattern(hit).rule]; }

  const std::vector<Move>& moves() const { return moves_; }
  const Filter& filter() const { return filter_; }
  bool has_several_stages() const { return has_several_stages_; }

 private:
  void add_patterns(std::string_view neutral, Pattern pattern);
  bool lands_inside_stage(std::uint32_t stage, std::uint32_t rule) const;

  std::vector<Move> moves_;
  std::vector<Pattern> patterns_;
  PathTrie posix_paths_{false};
  PathTrie windows_paths_{true};
  std::bitset<128> after_root_;
  Filter filter_;
  bool has_several_stages_;
};

}  // namespace paths_align::match
