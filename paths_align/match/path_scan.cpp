#include "match/path_scan.h"

#include <algorithm>
#include <string>
#include <utility>

#include "match/ascii.h"
#include "match/boundary.h"
#include "match/byte_search.h"
#include "match/spelling.h"

namespace paths_align::match {

void PathScan::reset(const Matcher& matcher, std::string_view text, bool use_filter) {
  matcher_ = &matcher;
  text_ = text;
  resolver_.reset(matcher, text);
  start_judge_.emplace(text);
  counted_ = CountedText(text);
  has_home_ = !matcher.homes().empty();
  position_ = settled_end_ = near_miss_end_ = 0;
  search_end_ = use_filter && !matcher.has_line_break_in_name() ? 0 : text.size();
  new_path_.end = new_path_.tail_end = 0;
  new_path_.is_judged = true;
}

bool PathScan::next(Item& item) {
  while (true) {
    if (position_ >= search_end_ && !go_to_next_hit()) return false;
    const std::size_t run =
        ByteSearch<0, '/', '\\', '%'>::find(text_.substr(0, search_end_), position_,
                                            [this](std::size_t at) { return may_start_path(at); });
    if (run == search_end_) {
      position_ = run;
      continue;
    }
    position_ = text_[run] == '%' ? run + 3 : skip_while(text_, run, is_separator);
    bool found = false;
    for (const Spelling& spelling : Spellings(text_, run, position_, matcher_->homes())) {
      if (spelling.begin < settled_end_ || !examine_readings(spelling, item)) continue;
      found = true;
      if (item.finding.replaces()) break;
    }
    position_ = std::max(position_, settled_end_);
    if (found) return true;
  }
}

bool PathScan::go_to_next_hit() {
  if (position_ >= text_.size()) return false;
  const std::size_t hit = matcher_->filter().find(text_, position_);
  if (hit == text_.size()) return false;
  position_ += text_.substr(position_, hit - position_).rfind('\n') + 1;
  search_end_ = std::min(text_.find('\n', hit), text_.size());
  return true;
}

// Most separators are escapes or lie in mid-path, and start no spelling.
bool PathScan::may_start_path(std::size_t at) const {
  if (text_[at] == '%') return is_encoded_separator(text_, at);
  const char next = byte_at(text_, at + 1);
  return is_separator(next) || byte_at(text_, at - 1) == ':' ||
         (text_[at] == '/' && (matcher_->may_follow_root(next) || byte_at(text_, at - 3) == '%')) ||
         (has_home_ && home_sign_before(text_, at) > 0);
}

// Where escapes are only allowed for, `a%20b` may as well be the name itself.
bool PathScan::examine_readings(const Spelling& spelling, Item& item) {
  if (examine(spelling, item)) return true;
  if (!matcher_->has_escape_in_name() || spelling.begin < settled_end_ ||
      (spelling.escapes != Escapes::shell && spelling.escapes != Escapes::link)) {
    return false;
  }
  Spelling literal = spelling;
  literal.escapes = Escapes::none;
  return examine(literal, item);
}

bool PathScan::examine(const Spelling& spelling, Item& item) {
  // A new path may hold an old one after a space or a sign, as `/My Disk=/app` holds `/app`.
  const bool inside_new_path =
      spelling.start < new_path_.end && spelling.start > new_path_.spelling.begin;
  const bool spells_old_path = resolver_.look_up(spelling);
  if (const std::size_t end = resolver_.end_of_new_path(); end > new_path_.end) {
    if (!inside_new_path) new_path_.spelling = spelling;
    new_path_.end = end;
    new_path_.is_judged = false;
  }
  if (!spells_old_path) return false;

  confirm_new_path();
  const Start start = inside_new_path ? Start{} : start_judge_->judge(spelling);
  const Resolver::Verdict verdict = resolver_.resolve(start);
  // If the home folder itself has moved, `~` has gone with it.
  if (!spelling.home.empty() && verdict.end <= spelling.names) return false;
  // An old path may begin inside text that failed only for what precedes it.
  if (verdict.reason != NearMiss::longer_path) settled_end_ = std::max(settled_end_, verdict.end);
  if (verdict.kind == Resolver::Verdict::stays) return false;
  if (verdict.kind == Resolver::Verdict::moves) {
    item.start = start;
    return replace(spelling, verdict, item);
  }
  return !is_under_new_path(spelling, verdict) && miss(spelling, verdict.end, verdict.reason, item);
}

bool PathScan::replace(const Spelling& spelling, const Resolver::Verdict& verdict, Item& item) {
  const bool is_from_home = !spelling.home.empty();
  if (spelling.form == Spelling::Form::remote_uri || follows_host(text_, spelling.begin) ||
      (spelling.form == Spelling::Form::wsl_uri && root_of(verdict.head) != Root::posix)) {
    return miss(spelling, verdict.end, NearMiss::other_system, item);
  }
  const std::string_view below_home = is_from_home ? matcher_->below_home(verdict.head) : "";
  const bool keeps_home = !below_home.empty();
  const std::size_t begin = spelling.begin + (keeps_home ? spelling.lead.size() : 0);
  Answer result = answer(text_, verdict.end, spelling,
                         keeps_home ? below_home.substr(1) : verdict.head, keeps_home);
  if (result.text == text_.substr(begin, verdict.end - begin)) return false;
  if (counted_.covers(spelling.start, verdict.end)) {
    return miss(spelling, verdict.end, NearMiss::counted, item);
  }
  item.finding = {{begin, verdict.end, std::move(result.text)}, {}, NearMiss::none};
  if (is_from_home) {
    (keeps_home ? item.finding.kept_home : item.finding.replaced_home) =
        static_cast<unsigned char>(spelling.lead.size());
  }
  item.finding.rule = verdict.rule;
  item.finding.is_escaped = result.escapes != Escapes::none && result.escapes != Escapes::link;
  item.spelling = spelling;
  item.changes_os = result.converts_tail;
  return true;
}

bool PathScan::miss(const Spelling& spelling, std::size_t end, NearMiss reason, Item& item) {
  if (end <= near_miss_end_) return false;
  near_miss_end_ = end;
  item.finding = {{spelling.begin, end, {}}, {}, reason};
  item.changes_os = false;
  return true;
}

void PathScan::confirm_new_path() {
  if (std::exchange(new_path_.is_judged, true) ||
      !start_judge_->judge(new_path_.spelling).allowed ||
      judge_end(text_, new_path_.end, new_path_.spelling, {}) == NearMiss::longer_name) {
    return;
  }
  new_path_.tail_end = skip_while(text_, std::max(new_path_.end, new_path_.tail_end),
                                  [](char c) { return is_portable(c) || is_separator(c); });
}

// Text that spells NEW has been moved already, and is no near miss. After a move from `/app` to
// `/app-v2` or to `/srv/app`, every healed path would otherwise count as one.
bool PathScan::is_under_new_path(const Spelling& spelling, const Resolver::Verdict& verdict) const {
  if (spelling.begin >= new_path_.tail_end) return false;
  if (spelling.begin > new_path_.spelling.begin) return verdict.reason == NearMiss::longer_path;
  return verdict.end < new_path_.end && verdict.reason != NearMiss::matches_again;
}

}  // namespace paths_align::match
