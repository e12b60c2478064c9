#include "profile/relocation.h"

#include "drift/drift.h"
#include "match/finder.h"
#include "os/process.h"
#include "select/location.h"
#include "support/shell.h"

namespace paths_align::profile {
namespace {

using match::Path;

match::Stage rules_of(os::FileSystem& fs, const std::vector<Move>& moves) {
  match::Stage rules;
  for (const Move& move : moves) {
    match::Rule rule = drift::guarded_rule(fs, move.from, move.is_pending ? move.from : move.to);
    rule.to = move.to;
    drift::add_rules(rules, {rule});
    if (!move.is_pending) drift::add_rules(rules, drift::rules_for_nested_move(fs, rule));
  }
  drift::SiblingFinder(fs).fill(rules);
  allow_paths_from_home(fs, rules);
  return rules;
}

// Follows the links in all but the last `kept` names, as far as those folders exist.
Path with_links_followed(os::FileSystem& fs, const Path& path, std::size_t kept) {
  // A stored path may name any host, and asking one that is down takes long.
  if (!selection::is_native(path) || path.is_share()) return path;
  for (; kept < path.names().size(); ++kept) {
    const Path above = path.without_last(kept);
    if (const auto real = Path::parse(fs.real_path(above.text()).value_or("")))
      return path.moved(above, *real).value_or(path);
  }
  return path;
}

}  // namespace

Relocation::Relocation(os::FileSystem& fs, const std::vector<Move>& moves)
    : Relocation(moves, rules_of(fs, moves)) {}

const Path& Relocation::folder() const {
  return moves_.front().is_pending && !beside_ ? moves_.front().from : destination();
}

Relocation Relocation::beside(const Path& other) const {
  Relocation seen = *this;
  seen.beside_ = other;
  return seen;
}

Path Relocation::followed(const Path& stored) const {
  return match::moved(matcher_, stored).value_or(stored);
}

Path Relocation::before(const Path& on_disk) const {
  for (const Move& move : moves_) {
    const std::optional<Path> earlier = on_disk.moved(move.to, move.from);
    if (earlier && !move.is_pending) return *earlier;
  }
  return on_disk;
}

Path Relocation::after(const Path& on_disk) const {
  for (const Move& move : moves_) {
    const std::optional<Path> later = on_disk.moved(move.from, move.to);
    if (later && move.is_pending) return *later;
  }
  return on_disk;
}

std::optional<Path> Relocation::on_disk(const Path& path) const {
  if (!selection::is_native(path)) return std::nullopt;
  for (const Move& move : moves_) {
    if (!move.is_pending) continue;
    if (move.from.contains(path)) return std::nullopt;
    if (move.to.contains(path)) return path.moved(move.to, move.from);
  }
  return path;
}

void allow_paths_from_home(os::FileSystem& fs, match::Stage& rules) {
  const std::string home = os::home_directory().value_or("");
  for (const std::string& text : {home, home.empty() ? "" : fs.real_path(home).value_or("")}) {
    const std::optional<Path> spelling = Path::parse(text);
    if (!spelling || spelling->names().empty()) continue;
    for (match::Rule& rule : rules) {
      if (spelling->contains(rule.from) && !spelling->same_as(rule.from)) rule.home = spelling;
    }
  }
}

Move real_move(os::FileSystem& fs, const Move& move) {
  // The old name itself may now be a link to the new folder, left there to keep things working.
  Move real{with_links_followed(fs, move.from, 1), with_links_followed(fs, move.to, 0),
            move.is_pending, move.is_forced};
  return real.from.same_as(real.to) ? move : real;
}

std::vector<Move> spellings_of(os::FileSystem& fs, const Move& move) {
  const Move real = real_move(fs, move);
  if (real.from.same_as(move.from) && real.to.same_as(move.to)) return {move};
  return {real, move};
}

std::string migrate_all_command(const Move& move) {
  std::vector<std::string> words{"paths_migrate", move.from.text(), move.to.text(), "--all"};
  if (move.is_pending) words.emplace_back("--move");
  if (move.is_forced) words.emplace_back("--force");
  return command_line(words);
}

}  // namespace paths_align::profile
