
#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "match/finder.h"
#include "profile/project/identity.h"
#include "run/sources/sources.h"
#include "select/location.h"
#include "support/failure.h"
#include "support/files.h"
#include "support/text.h"

namespace paths_align::run {
namespace {

using match::Path;
using profile::Move;

// The first two names after OLD, with `/`. They tell where a path belongs even if its file is gone.
using Tails = std::set<std::string>;

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t cost =
          std::min({diagonal + (c == b[j] ? 0 : 1), row[j] + 1, row[j + 1] + 1});
      diagonal = std::exchange(row[j + 1], cost);
    }
  }
  return row.back();
}

// The folder whose path differs from this missing one by a typing error in one name.
std::optional<Path> nearly_named(os::FileSystem& fs, const Path& missing) {
  const Path above = selection::typed_path(nearest_folder(fs, missing.text()));
  const std::string& name = missing.names().at(above.names().size());
  std::optional<Path> nearest;
  std::size_t least = 3;
  for (const os::DirectoryEntry& entry : fs.list(above.text())) {
    const std::size_t distance = edit_distance(name, entry.name);
    const std::optional<Path> guess = missing.moved(above.joined(name), above.joined(entry.name));
    if (distance >= least || !guess || !selection::folder_exists(fs, *guess)) continue;
    least = distance;
    nearest = guess;
  }
  return nearest;
}

std::string refusal(const std::string& doubt, const std::optional<Move>& meant = {}) {
  return doubt + ", so nothing was changed. If both paths are right, add --force" +
         (meant ? ". You may have meant: " + profile::migrate_all_command(*meant) : "");
}

std::string tail_of(std::string_view text) {
  std::string tail;
  for (int count = 0; count < 2 && (text.starts_with('/') || text.starts_with('\\')); ++count) {
    text.remove_prefix(std::min(text.find_first_not_of("/\\"), text.size()));
    const std::string_view name = text.substr(0, text.find_first_of("/\\ \t\r\n\"'`:;,)]}<>|*$"));
    if (name.empty()) break;
    tail = join(tail, name);
    text.remove_prefix(name.size());
  }
  return tail;
}

void add_tails(os::FileSystem& fs, const match::Matcher& matcher,
               const std::vector<std::string>& files, Tails& tails) {
  constexpr std::size_t kMostFiles = 100;
  constexpr std::size_t kMostTailsOfOneFile = 50;
  constexpr std::size_t kMostBytes = 1 << 18;
  for (std::size_t i = 0; i < files.size(); i += files.size() / kMostFiles + 1) {
    std::string text;
    try {
      if (fs.is_link(files[i])) {
        text = fs.read_link(files[i]);
      } else {
        const std::unique_ptr<os::File> file = fs.open(files[i]);
        text.resize(std::min<std::uint64_t>(file->status().size, kMostBytes));
        text.resize(file->read(0, text.data(), text.size()));
      }
    } catch (const os::Error&) {
      continue;  // the commit will say so
    }
    const std::size_t limit = tails.size() + kMostTailsOfOneFile;
    for (const match::Finding& finding : match::Finder().find_all(matcher, text)) {
      if (finding.replaces() && tails.size() < limit)
        tails.insert(tail_of(std::string_view(text).substr(finding.head.end)));
    }
  }
}

class SlipFinder {
 public:
  SlipFinder(os::FileSystem& fs, const Move& move, Tails tails)
      : fs_(fs), move_(move), tails_(std::move(tails)) {}

  // After `mv shop work`, the project is work/shop if `work` was there already.
  std::optional<Move> new_is_parent() const {
    if (move_.from.names().empty()) return std::nullopt;
    const Path inner = move_.to.joined(move_.from.names().back());
    if (inner.same_as(move_.from) || !selection::folder_exists(fs_, inner)) return std::nullopt;
    const auto only_in = [&](const Path& one, const Path& other) {
      return count([&](const std::string& tail) { return has(one, tail) && !has(other, tail); });
    };
    const std::size_t for_inner = only_in(inner, move_.to);
    const std::size_t for_typed = only_in(move_.to, inner);
    const bool is_slip = for_inner + for_typed > 0 ? for_inner > for_typed : only_holds(inner);
    return is_slip ? std::optional(Move{move_.from, inner}) : std::nullopt;
  }

  std::optional<Move> old_is_parent() const {
    std::map<std::string_view, std::size_t> votes;
    std::size_t most = 0;  // to begin with, those for OLD as it was typed
    for (std::string_view rest : tails_) {
      const std::string_view name = take_until(rest, '/');
      if (has(move_.to, name)) {
        ++most;
      } else if (!rest.empty() && has(move_.to, rest) && !has(move_.from, name)) {
        ++votes[name];
      }
    }
    std::optional<Move> meant;
    for (const auto& [name, count] : votes) {
      if (count > most) meant = {move_.from.joined(name), move_.to};
      most = std::max(most, count);
    }
    return meant;
  }

  // One of the paths that work today, if most of them would lead nowhere.
  std::optional<Path> path_that_would_break() const {
    // OLD by itself works at any NEW, so it tells nothing.
    const auto works = [&](const std::string& tail) {
      return !tail.empty() && has(move_.from, tail);
    };
    const auto breaks = [&](const std::string& tail) {
      return works(tail) && !has(move_.to, tail);
    };
    if (count(breaks) * 2 <= count(works)) return std::nullopt;
    return move_.from.joined(*std::ranges::find_if(tails_, breaks));
  }

 private:
  bool has(const Path& folder, std::string_view tail) const {
    return selection::may_exist(fs_, folder.joined(tail));
  }

  std::size_t count(const std::function<bool(const std::string&)>& test) const {
    return static_cast<std::size_t>(std::ranges::count_if(tails_, test));
  }

  // With no stored path to go by: whether NEW is plainly a folder of projects.
  bool only_holds(const Path& inner) const {
    const std::optional<Path> home = selection::home_folder();
    if (home && move_.to.contains(*home) && home->contains(move_.from)) return true;
    const auto is_own_file = [](const os::DirectoryEntry& entry) {
      return entry.type == os::FileType::file && !entry.name.starts_with('.');
    };
    return !has(move_.to, ".git") &&
           (has(inner, ".git") || std::ranges::none_of(fs_.list(move_.to.text()), is_own_file));
  }

  os::FileSystem& fs_;
  const Move& move_;
  Tails tails_;
};

}  // namespace

void require_destination(os::FileSystem& fs, const Move& move) {
  if (move.is_forced || selection::folder_exists(fs, move.to)) return;
  const std::string missing = move.to.text() + " is not a folder here";
  if (profile::is_occupied(fs, move.from)) {
    throw Failure(ProblemKind::usage,
                  missing + ", and " + move.from.text() +
                      " still is. Add --move to have it renamed, or move it first");
  }
  const std::optional<Path> meant =
      selection::is_native(move.to) ? nearly_named(fs, move.to) : std::nullopt;
  throw Failure(ProblemKind::usage,
                meant ? refusal(missing, Move{move.from, *meant}) : refusal(missing));
}

void refuse_slip(const Moving& moving) {
  Run& run = moving.run;
  const Move& move = moving.intent.move;
  if (move.is_pending || move.is_forced || run.planner().operations().empty()) return;
  os::FileSystem& fs = moving.runs.fs;
  std::vector<std::string> in_project;
  std::vector<std::string> elsewhere;
  for (const plan::Operation& operation : run.planner().operations()) {
    if (operation.action != plan::Action::replace) continue;
    const bool is_inside = run.places().at(operation.file.place).folder == move.to.text();
    (is_inside ? in_project : elsewhere).push_back(run.places().absolute(operation.file));
  }
  match::Stage rules;
  for (const Move& one : profile::spellings_of(fs, move)) rules.push_back({one.from, one.to});
  profile::allow_paths_from_home(fs, rules);
  const match::Matcher matcher({rules});
  Tails tails;
  for (auto* files : {&in_project, &elsewhere}) {
    std::ranges::sort(*files);  // so that each run takes the same sample
    add_tails(fs, matcher, *files, tails);
  }

  const SlipFinder finder(fs, move, std::move(tails));
  std::string doubt;
  std::optional<Move> meant;
  if ((meant = finder.new_is_parent())) {
    doubt = "the project seems to be at " + meant->to.text();
  } else if ((meant = finder.old_is_parent())) {
    doubt = "the project seems to have come from " + meant->from.text();
  } else if (const std::optional<Path> path = finder.path_that_would_break()) {
    doubt = "most stored paths that work today, such as " + path->text() + ", would lead nowhere";
  } else if (in_project.empty() && !elsewhere.empty() &&
             profile::occupant_of_old_place(fs, move) == profile::Occupant::stranger &&
             fs.status(move.from.text()).born < fs.status(move.to.text()).born) {
    doubt = "another project is at " + move.from.text() + ", and nothing shows that " +
            move.to.text() + " was there before it";
  }
  if (!doubt.empty()) run.refuse({"", kind_name(ProblemKind::usage), refusal(doubt, meant)});
}

}  // namespace paths_align::run
