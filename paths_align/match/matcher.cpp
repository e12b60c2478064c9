#include "match/matcher.h"

#include <algorithm>
#include <atomic>
#include <tuple>
#include <utility>

#include "match/boundary.h"
#include "match/mounts.h"
#include "match/spelling.h"

namespace paths_align::match {
namespace {

std::optional<PathTrie> endings_of_siblings(const Rule& rule) {
  if (rule.siblings.empty() || rule.from.names().empty()) return std::nullopt;
  const bool any_case = rule.from.is_windows();
  const std::u32string own = comparison_key(rule.from.names().back(), any_case);
  PathTrie endings(any_case);
  for (const std::string& name : rule.siblings) {
    const std::u32string key = comparison_key(name, any_case);
    if (key.size() <= own.size() || !key.starts_with(own)) continue;
    std::string ending;
    for (const char32_t c : key.substr(own.size())) append_utf8(ending, c);
    endings.add(ending, 0);
  }
  return endings;
}

Matcher::NeutralRule prepare(Rule rule) {
  Matcher::NeutralRule move{neutral_form(rule.from), neutral_form(rule.to), std::nullopt,
                            endings_of_siblings(rule)};
  if (rule.next_names) {
    move.next_names.emplace(rule.from.is_windows());
    for (std::string& name : *rule.next_names) move.next_names->add(name.insert(0, 1, '/'), 0);
  }
  return move;
}

// `a%20b`, `a\ b`, or the `\(b)` of `D:/a\(b)`
bool reads_like_escape(const Path& path) {
  const std::string& text = path.text();
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (percent_escape_at(text, at) >= 0 || shell_escape_at(text, at) > 0) return true;
  }
  return false;
}

// A folder mostly keeps its name when it moves. Returns `from` less such names at its end.
std::string_view without_shared_names(std::string_view from, std::string_view to) {
  constexpr std::size_t kCompared = 8;
  for (std::string_view rest = from; rest.find('/') != std::string_view::npos;) {
    const std::size_t slash = rest.rfind('/');
    if (to.find(rest.substr(slash, kCompared)) == std::string_view::npos) return rest;
    rest = rest.substr(0, slash);
  }
  return from;
}

std::vector<std::string> homes_in(const std::vector<Stage>& stages) {
  std::vector<std::string> homes;
  for (const Stage& stage : stages) {
    for (const Rule& rule : stage) {
      if (rule.home && std::ranges::count(homes, neutral_form(*rule.home)) == 0)
        homes.push_back(neutral_form(*rule.home));
    }
  }
  return homes;
}

std::uint64_t new_id() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

auto first_from(const std::vector<Matcher::Pattern>& patterns, std::uint32_t stage) {
  return std::ranges::lower_bound(patterns, stage, {}, &Matcher::Pattern::stage);
}

}  // namespace

Matcher::Matcher(std::vector<Stage> stages)
    : id_(new_id()), homes_(homes_in(stages)), has_several_stages_(stages.size() > 1) {
  for (std::uint32_t stage = 0; stage < stages.size(); ++stage) {
    const auto first = static_cast<std::uint32_t>(moves_.size());
    for (Rule& rule : stages[stage]) {
      has_escape_in_name_ = has_escape_in_name_ || reads_like_escape(rule.from);
      if ((rule.from.text() + rule.to.text()).find('\n') != std::string::npos)
        has_line_break_in_name_ = true;
      moves_.push_back(prepare(std::move(rule)));
      add_old_path(stage, static_cast<std::uint32_t>(moves_.size() - 1));
    }
    for (std::uint32_t rule = first; rule < moves_.size(); ++rule) add_new_path(stage, rule);
  }
}

void Matcher::look_up(const PathView& path, std::vector<PathTrie::Hit>& hits) const {
  hits.clear();
  if (root_of(path.head) == Root::posix) {
    posix_paths_.find(path, 0, hits);
  } else if (const std::size_t end = wsl_root_end(path); end > 0) {
    posix_paths_.find(path, end, hits);
  }
  windows_paths_.find(path, 0, hits);
}

std::optional<std::uint32_t> Matcher::next_stage(std::span<const PathTrie::Hit> hits,
                                                 std::uint32_t stage) const {
  std::optional<std::uint32_t> next;
  for (const PathTrie::Hit& hit : hits) {
    const std::vector<Pattern>& patterns = folder(hit).patterns;
    const auto found = first_from(patterns, stage);
    if (found != patterns.end() && (!next || found->stage < *next)) next = found->stage;
  }
  return next;
}

void Matcher::matches_in(std::span<const PathTrie::Hit> hits, std::uint32_t stage,
                         std::vector<Match>& matches) const {
  matches.clear();
  for (const PathTrie::Hit& hit : hits) {
    const std::vector<Pattern>& patterns = folder(hit).patterns;
    for (auto one = first_from(patterns, stage); one != patterns.end() && one->stage == stage;
         ++one) {
      matches.push_back({&*one, hit.end});
    }
  }
  if (matches.size() < 2) return;
  std::ranges::sort(matches, [](const Match& a, const Match& b) {
    return std::tie(b.end, a.pattern->role, a.pattern->rule) <
           std::tie(a.end, b.pattern->role, b.pattern->rule);
  });
}

std::string_view Matcher::below_home(std::string_view path) const {
  for (const std::string& home : homes_) {
    if (const std::string_view part = part_below_home(path, home); !part.empty()) return part;
  }
  return {};
}

void Matcher::add_old_path(std::uint32_t stage, std::uint32_t rule) {
  const std::string& from = moves_[rule].from;
  // A path that begins with `~` has none of the home folder's names.
  const std::string_view always_spelled = below_home(from).empty() ? from : below_home(from);
  filter_.add(always_spelled);
  second_filter_.add(without_shared_names(always_spelled, moves_[rule].to));
  for (const MountedPath& name : names_of_folder(from)) {
    Folder& added = add_folder(name.text, root_of(from) != Root::posix);
    added.is_old = true;
    added.patterns.push_back({stage, rule, Role::from, name.mount});
  }
}

void Matcher::add_new_path(std::uint32_t stage, std::uint32_t rule) {
  const std::string& to = moves_[rule].to;
  const bool lands_inside = lands_inside_stage(stage, rule);
  for (const MountedPath& name : names_of_folder(to)) {
    Folder& added = add_folder(name.text, root_of(to) != Root::posix);
    added.is_new = true;
    const bool is_known = !added.patterns.empty() && added.patterns.back().stage == stage &&
                          added.patterns.back().role == Role::to_inside_from;
    if (lands_inside && !is_known) {
      added.patterns.push_back({stage, rule, Role::to_inside_from, name.mount});
    }
  }
}

Matcher::Folder& Matcher::add_folder(std::string_view text, bool any_case) {
  if (text.starts_with('/')) {
    const char32_t first = comparison_key(text.substr(1, 4), true).front();
    if (first < after_root_.size()) after_root_.set(first);
  }
  PathTrie& trie = any_case ? windows_paths_ : posix_paths_;
  const std::uint32_t id = trie.add(text, static_cast<std::uint32_t>(folders_.size()));
  return id < folders_.size() ? folders_[id] : folders_.emplace_back();
}

// In running text, `/shop 2` is inside `/shop` as much as `/shop/2` is. But a `to` that only
// respells its own `from`, as `/mnt/d` does `D:\`, is not.
bool Matcher::lands_inside_stage(std::uint32_t stage, std::uint32_t rule) const {
  const std::string& to = moves_[rule].to;
  std::vector<PathTrie::Hit> hits;
  std::vector<Match> matches;
  look_up({.head = to}, hits);
  matches_in(hits, stage, matches);
  return std::ranges::any_of(matches, [&](const Match& match) {
    if (match.pattern->role != Role::from) return false;
    if (match.end == to.size()) return match.pattern->rule != rule;
    return judge_end(to, match.end, {}, {}) != NearMiss::longer_name;
  });
}

}  // namespace paths_align::match
