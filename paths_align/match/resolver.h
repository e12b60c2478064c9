#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "match/boundary.h"
#include "match/finding.h"
#include "match/matcher.h"
#include "match/spelling.h"

namespace paths_align::match {

// Takes one stored path through the stages. It works on neutral forms, so that the text is read
// once and written once however many rules apply. Keeps its buffers.
class Resolver {
 public:
  struct Verdict {
    enum Kind : unsigned char { stays, moves, near_miss } kind = stays;
    NearMiss reason = NearMiss::none;
    std::size_t end = 0;     // of the stored text that it is about
    std::string_view head;   // what replaces that, in neutral form; valid until the next call
    std::uint32_t rule = 0;  // the last that moved it
  };

  void reset(const Matcher& matcher, std::string_view text);

  // Whether the text spells an old path here, boundaries aside.
  bool look_up(const Spelling& spelling);
  // These two are about the last look_up.
  Verdict resolve(const Start& start);
  // Where the longest new path that is spelled here ends; 0 if there is none.
  std::size_t end_of_new_path() const;

 private:
  using Hit = PathTrie::Hit;
  using Match = Matcher::Match;

  // A PathView that owns its head.
  struct Progress {
    std::string head;
    std::size_t rest = 0;
    bool is_as_stored = true;
    std::vector<Hit> hits;
  };
  struct Choice {
    Match match{nullptr, 0};
    NearMiss reason = NearMiss::none;  // the match is taken only if there is none

    bool is_made() const { return match.pattern != nullptr; }
    bool moves() const {
      return is_made() && reason == NearMiss::none && match.pattern->role == Matcher::Role::from;
    }
  };

  PathView view(const Progress& path) const;
  std::size_t text_position(const Progress& path, std::size_t offset) const;
  Choice choose(const Progress& path, std::uint32_t stage);
  NearMiss judge(const Progress& path, const Match& match);
  NearMiss judge_end_at(const Progress& path, std::size_t offset, const Start& start) const;
  bool names_sibling(const Progress& path, const Match& match);
  bool has_known_next_name(const Progress& path, const Match& match);
  void apply(const Progress& path, const Match& match, Progress& result) const;
  bool would_move_again(const Progress& path, std::uint32_t stage);

  const Matcher* matcher_ = nullptr;
  std::string_view text_;
  const Spelling* spelling_ = nullptr;
  Start start_;
  Progress current_;
  Progress next_;
  Progress again_;
  std::vector<Match> matches_;
  std::vector<Hit> names_;
};

}  // namespace paths_align::match
