#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "match/boundary.h"
#include "match/counted_text.h"
#include "match/finding.h"
#include "match/matcher.h"
#include "match/resolver.h"
#include "match/spelling.h"

namespace paths_align::match {

// Goes through a decoded text from separator to separator and yields what the rules find there.
class PathScan {
 public:
  struct Item {
    Finding finding;  // with no tail yet: that ends at the next replacement at the latest
    Spelling spelling;
    Start start;
    bool changes_os = false;  // so the separators of its tail must change too
  };

  // With `use_filter`, lines in which the filter has no hit are passed over.
  void reset(const Matcher& matcher, std::string_view text, bool use_filter = false);
  // False at the end of the text.
  bool next(Item& item);

 private:
  bool go_to_next_hit();
  bool may_start_path(std::size_t at) const;
  bool examine_readings(const Spelling& spelling, Item& item);
  bool examine(const Spelling& spelling, Item& item);
  bool replace(const Spelling& spelling, const Resolver::Verdict& verdict, Item& item);
  bool miss(const Spelling& spelling, std::size_t end, NearMiss reason, Item& item);
  void confirm_new_path();
  bool is_under_new_path(const Spelling& spelling, const Resolver::Verdict& verdict) const;

  const Matcher* matcher_ = nullptr;
  std::string_view text_;
  Resolver resolver_;
  std::optional<StartJudge> start_judge_;
  CountedText counted_{{}};
  bool has_home_ = false;
  std::size_t position_ = 0;
  std::size_t search_end_ = 0;   // the filter is asked again from here
  std::size_t settled_end_ = 0;  // no path starts before this
  std::size_t near_miss_end_ = 0;

  // The last place that spells a new path. Its boundaries are judged only if an old path follows.
  struct NewPath {
    Spelling spelling;
    std::size_t end = 0;
    bool is_judged = true;
    std::size_t tail_end = 0;  // if they hold: where the names below it end
  };
  NewPath new_path_;
};

}  // namespace paths_align::match
