#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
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
  // The user's home folder, if `from` lies below it. `~/`, `$HOME/` and their like then spell it.
  std::optional<Path> home;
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
  };

  // What one stage does with one way to spell a folder.
  struct Pattern {
    std::uint32_t stage;
    std::uint32_t rule;
    Role role;
    std::string_view mount;  // as in MountedPath
  };

  // A folder that the rules name, in one spelling. It is kept once, however many rules name it, so
  // that the cost of a look-up does not grow with them.
  struct Folder {
    std::vector<Pattern> patterns;  // by stage
    bool is_old = false;
    bool is_new = false;
  };

  struct Match {
    const Pattern* pattern;
    std::size_t end;  // offset in the PathView
  };

  // A rule with its paths in neutral form.
  struct NeutralRule {
    std::string from;
    std::string to;
    std::optional<PathTrie> next_names;
    std::optional<PathTrie> siblings;  // what each adds to the last name of `from`

    bool is_from_bare_drive() const { return root_of(from) == Root::drive && from.size() == 2; }
    bool is_from_one_name() const { return from.rfind('/') == 0 || is_from_bare_drive(); }
  };

  explicit Matcher(std::vector<Stage> stages);

  // The folders that `path` begins with.
  void look_up(const PathView& path, std::vector<PathTrie::Hit>& hits) const;
  const Folder& folder(const PathTrie::Hit& hit) const { return folders_[hit.id]; }
  // The first stage from `stage` on that has a pattern for one of those folders.
  std::optional<std::uint32_t> next_stage(std::span<const PathTrie::Hit> hits,
                                          std::uint32_t stage) const;
  // The patterns of one stage for those folders: the longest first, then by role.
  void matches_in(std::span<const PathTrie::Hit> hits, std::uint32_t stage,
                  std::vector<Match>& matches) const;
  const NeutralRule& move(const Match& match) const { return moves_[match.pattern->rule]; }

  // A quick test of the byte after a POSIX path's first slash.
  bool may_follow_root(char c) const {
    return !is_ascii(c) || c == '%' || c == '\\' || after_root_[to_lower(c)];
  }
  // Whether an old path has a name that reads like an escape, such as `a%20b`.
  bool has_escape_in_name() const { return has_escape_in_name_; }
  bool has_line_break_in_name() const { return has_line_break_in_name_; }

  // The spellings of the user's home folder, in neutral form, if an old path lies below it.
  std::span<const std::string> homes() const { return homes_; }
  // What a path in neutral form has below the home folder, from the slash on; else empty.
  std::string_view below_home(std::string_view path) const;

  // Never 0. Only copies share one.
  std::uint64_t id() const { return id_; }
  const std::vector<NeutralRule>& moves() const { return moves_; }
  const Filter& filter() const { return filter_; }
  // Looks for other names of the same paths, so that it can rule out text that has been rewritten.
  const Filter& second_filter() const { return second_filter_; }
  bool has_several_stages() const { return has_several_stages_; }

 private:
  void add_old_path(std::uint32_t stage, std::uint32_t rule);
  void add_new_path(std::uint32_t stage, std::uint32_t rule);
  Folder& add_folder(std::string_view text, bool any_case);
  bool lands_inside_stage(std::uint32_t stage, std::uint32_t rule) const;

  std::uint64_t id_;
  std::vector<NeutralRule> moves_;
  std::vector<std::string> homes_;
  std::vector<Folder> folders_;
  PathTrie posix_paths_{false};
  PathTrie windows_paths_{true};
  std::bitset<128> after_root_;
  Filter filter_;
  Filter second_filter_;
  bool has_several_stages_;
  bool has_escape_in_name_ = false;
  bool has_line_break_in_name_ = false;
};

}  // namespace paths_align::match
