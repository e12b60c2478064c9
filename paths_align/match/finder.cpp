#include "match/finder.h"

#include <algorithm>
#include <utility>

#include "match/boundary.h"

namespace paths_align::match {
namespace {

// A line beyond these is handed out in parts, and only each path's own result is checked.
constexpr std::size_t kMaxFindings = 4096;
constexpr std::size_t kMaxCheckedLine = std::size_t{1} << 20;

// Windows allows 32,767 characters.
constexpr std::size_t kMaxTail = std::size_t{1} << 17;

}  // namespace

void Finder::reset(const Matcher& matcher, std::string_view text, bool use_filter) {
  matcher_ = &matcher;
  text_ = text;
  line_begin_ = line_end_ = 0;
  open_tail_.reset();
  scan_.reset(matcher, text, use_filter);
  has_item_ = scan_.next(item_);
}

std::span<const Finding> Finder::next() {
  findings_.clear();
  if (!has_item_) return {};
  const bool whole_line = collect_line();
  if (whole_line && line_end_ - line_begin_ <= kMaxCheckedLine &&
      !is_settled(line_begin_, line_end_)) {
    for (Finding& finding : findings_) {
      if (!finding.replaces()) continue;
      finding = {{finding.head.begin, finding.head.end, {}}, {}, NearMiss::matches_again};
    }
  }
  return findings_;
}

std::vector<Finding> Finder::find_all(const Matcher& matcher, std::string_view text) {
  std::vector<Finding> all;
  reset(matcher, text);
  for (auto more = next(); !more.empty(); more = next()) {
    all.insert(all.end(), more.begin(), more.end());
  }
  return all;
}

// Returns false if the findings are only a part of their line's.
bool Finder::collect_line() {
  const bool starts_line = item_.finding.head.begin >= line_end_;
  if (starts_line) line_begin_ = text_.substr(0, item_.finding.head.begin).rfind('\n') + 1;
  do {
    Finding& finding = item_.finding;
    if (open_tail_ && (finding.replaces() || finding.head.begin > open_tail_->limit)) {
      finish_tail(finding.head.begin);
    }
    if (findings_.size() >= kMaxFindings && !open_tail_) return false;
    if (finding.head.end > line_end_) {
      line_end_ = std::min(text_.find('\n', finding.head.end), text_.size());
    }
    if (item_.changes_os) {
      open_tail_ = {findings_.size(), finding.head.end + kMaxTail, item_.spelling, item_.start};
    }
    findings_.push_back(std::move(finding));
    has_item_ = scan_.next(item_);
  } while (has_item_ && item_.finding.head.begin < line_end_);
  finish_tail(line_end_);
  return starts_line;
}

void Finder::finish_tail(std::size_t limit) {
  if (!open_tail_) return;
  Finding& finding = findings_[open_tail_->index];
  finding.tail = convert_tail(text_.substr(0, std::min(limit, open_tail_->limit)), finding.head.end,
                              open_tail_->spelling, open_tail_->start);
  open_tail_.reset();
}

// The resolver has checked each path's own result. But a replacement can also complete an old path
// together with its neighbours, or give one the boundary that it lacked.
bool Finder::is_settled(std::size_t begin, std::size_t end) {
  result_.clear();
  result_starts_.clear();
  for (const Finding& finding : findings_) {
    if (!finding.replaces()) continue;
    result_.append(text_.substr(begin, finding.head.begin - begin));
    result_starts_.push_back(result_.size());
    append_edited(result_, text_, finding.head.begin, finding.end(), {&finding, 1});
    begin = finding.end();
  }
  if (result_starts_.empty()) return true;
  result_.append(text_.substr(begin, end - begin));
  if (!matcher_->second_filter().passes(result_) || !matcher_->filter().passes(result_))
    return true;

  second_scan_.reset(*matcher_, result_);
  for (PathScan::Item item; second_scan_.next(item);) {
    if (!item.finding.replaces()) continue;
    // A later stage is free to lead to an earlier stage's old path.
    const bool is_own_result =
        std::binary_search(result_starts_.begin(), result_starts_.end(), item.finding.head.begin);
    if (!is_own_result || !matcher_->has_several_stages()) return false;
  }
  return true;
}

}  // namespace paths_align::match
