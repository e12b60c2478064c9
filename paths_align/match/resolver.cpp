#include "match/resolver.h"

#include <algorithm>
#include <utility>

#include "match/boundary.h"
#include "match/mounts.h"

namespace paths_align::match {

void Resolver::reset(const Matcher& matcher, std::string_view text) {
  matcher_ = &matcher;
  text_ = text;
}

bool Resolver::look_up(const Spelling& spelling) {
  const PathView stored = spelling.view(text_);
  matcher_->look_up(stored, current_.hits);
  if (current_.hits.empty()) return false;
  spelling_ = &spelling;
  current_.head = stored.head;
  current_.rest = spelling.names;
  current_.is_as_stored = true;
  return std::any_of(current_.hits.begin(), current_.hits.end(),
                     [this](const Hit& hit) { return matcher_->folder(hit).is_old; });
}

std::size_t Resolver::end_of_new_path() const {
  std::size_t end = 0;
  for (const Hit& hit : current_.hits) {
    if (matcher_->folder(hit).is_new) end = std::max(end, text_position(current_, hit.end));
  }
  return end;
}

Resolver::Verdict Resolver::resolve(const Start& start) {
  start_ = start;
  Verdict verdict;
  for (auto stage = matcher_->next_stage(current_.hits, 0); stage;
       stage = matcher_->next_stage(current_.hits, *stage + 1)) {
    Choice choice = choose(current_, *stage);
    if (!choice.is_made()) continue;
    if (choice.moves()) {
      apply(current_, choice.match, next_);
      matcher_->look_up(view(next_), next_.hits);
      if (!would_move_again(next_, *stage)) {
        std::swap(current_, next_);
        verdict = {Verdict::moves, NearMiss::none, current_.rest, {}, choice.match.pattern->rule};
        continue;
      }
      choice.reason = NearMiss::matches_again;
    }
    if (verdict.kind == Verdict::stays) {
      verdict = {choice.reason == NearMiss::none ? Verdict::stays : Verdict::near_miss,
                 choice.reason,
                 text_position(current_, choice.match.end),
                 {}};
    }
  }
  verdict.head = current_.head;
  return verdict;
}

PathView Resolver::view(const Progress& path) const {
  return {path.head, text_.substr(path.rest), spelling_->is_windows(), spelling_->escapes};
}

std::size_t Resolver::text_position(const Progress& path, std::size_t offset) const {
  return path.rest + (offset > path.head.size() ? offset - path.head.size() : 0);
}

// The longest match that holds; failing that, the longest near miss.
Resolver::Choice Resolver::choose(const Progress& path, std::uint32_t stage) {
  Choice miss;
  matcher_->matches_in(path.hits, stage, matches_);
  for (const Match& match : matches_) {
    if (match.pattern->role == Matcher::Role::to_inside_from) {
      // What may be the new path must not be moved into itself.
      const NearMiss reason = judge_end_at(path, match.end, start_);
      if (start_.allowed && reason != NearMiss::longer_name) return {match, reason};
      continue;
    }
    // `/docs` is not a near miss of drive D.
    if (matcher_->move(match).is_from_bare_drive() &&
        judge_end_at(path, match.end, {}) == NearMiss::longer_name) {
      continue;
    }
    const NearMiss reason = judge(path, match);
    if (reason == NearMiss::none) return {match, reason};
    if (!miss.is_made()) miss = {match, reason};
  }
  return miss;
}

NearMiss Resolver::judge(const Progress& path, const Match& match) {
  if (!start_.allowed) return NearMiss::longer_path;
  const Matcher::NeutralRule& move = matcher_->move(match);
  if (path.is_as_stored) {
    if (!start_.allows_one_name && move.is_from_one_name()) return NearMiss::longer_path;
    if (move.is_from_bare_drive()) {
      if (!start_.allows_bare_drive) return NearMiss::longer_path;
      if (view(path).read(match.end).value != '/') return NearMiss::no_separator;
    }
  }
  const NearMiss reason = judge_end_at(path, match.end, start_);
  if (reason != NearMiss::none) return reason;
  if (move.siblings && names_sibling(path, match)) return NearMiss::sibling;
  if (move.next_names && !has_known_next_name(path, match)) return NearMiss::unknown_next_name;
  return NearMiss::none;
}

NearMiss Resolver::judge_end_at(const Progress& path, std::size_t offset,
                                const Start& start) const {
  if (offset < path.head.size()) {
    return path.head[offset] == '/' ? NearMiss::none : NearMiss::longer_name;
  }
  return judge_end(text_, text_position(path, offset), *spelling_, start);
}

bool Resolver::names_sibling(const Progress& path, const Match& match) {
  names_.clear();
  matcher_->move(match).siblings->find(view(path), match.end, names_);
  return std::any_of(names_.begin(), names_.end(), [&](const Hit& name) {
    return judge_end_at(path, name.end, {}) != NearMiss::longer_name;
  });
}

bool Resolver::has_known_next_name(const Progress& path, const Match& match) {
  const PathView whole = view(path);
  const CodePoint after = whole.read(match.end);
  const std::size_t end = match.end + (after.value == '/' ? after.size : 0);
  if (spelling_->start == 0 && whole.read(end).size == 0) return true;
  names_.clear();
  matcher_->move(match).next_names->find(whole, match.end, names_);
  return std::any_of(names_.begin(), names_.end(), [&](const Hit& name) {
    return judge_end_at(path, name.end, {}) == NearMiss::none;
  });
}

void Resolver::apply(const Progress& path, const Match& match, Progress& result) const {
  const Matcher::NeutralRule& move = matcher_->move(match);
  name_alike(move.to, move.from, match.pattern->mount, view(path), result.head);
  if (match.end < path.head.size()) result.head.append(path.head, match.end);
  result.rest = text_position(path, match.end);
  result.is_as_stored = false;
}

bool Resolver::would_move_again(const Progress& path, std::uint32_t stage) {
  const Choice choice = choose(path, stage);
  if (!choice.moves()) return false;
  apply(path, choice.match, again_);
  return again_.head != path.head || again_.rest != path.rest;
}

}  // namespace paths_align::match
