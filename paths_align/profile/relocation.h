#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "match/matcher.h"
#include "os/file_system.h"
#include "profile/job.h"

namespace paths_align::profile {

// How one project's folder came to be where it is. It may have had several earlier places, and a
// place may have a second name through a link, so there can be more than one move.
class Relocation {
 public:
  // The first move is the latest. Reads the folder, to guard a short old path as drift does.
  Relocation(os::FileSystem& fs, const std::vector<Move>& moves);

  // With rules that are ready, and may lead elsewhere than the moves do.
  Relocation(std::vector<Move> moves, match::Stage rules)
      : moves_(std::move(moves)), rules_(std::move(rules)), matcher_({rules_}) {}

  const std::vector<Move>& moves() const { return moves_; }
  const match::Stage& rules() const { return rules_; }
  const match::Matcher& matcher() const { return matcher_; }
  // Where the project's files are while the run is planned, and where they are after it.
  const match::Path& folder() const;
  const match::Path& destination() const { return beside_ ? *beside_ : moves_.front().to; }
  // The same move, seen from a folder that stays where it is. That is then the folder to repair.
  Relocation beside(const match::Path& other) const;
  bool is_beside() const { return beside_.has_value(); }

  // Where a stored path is to lead: itself, unless it is under an old place.
  match::Path followed(const match::Path& stored) const;

  // Where something that is on disk now was before the move, and will be after the run.
  match::Path before(const match::Path& on_disk) const;
  match::Path after(const match::Path& on_disk) const;
  // Where to look now for what a path will lead to after the run. Nothing if the run vacates it.
  std::optional<match::Path> on_disk(const match::Path& path) const;

 private:
  std::vector<Move> moves_;
  match::Stage rules_;
  match::Matcher matcher_;
  std::optional<match::Path> beside_;
};

// Lets each rule whose old folder lies below the user's home be spelled from there, as `~/a`.
void allow_paths_from_home(os::FileSystem& fs, match::Stage& rules);

// The same move with the links above both folders followed. Git and most applications store that
// spelling, whatever the user typed.
Move real_move(os::FileSystem& fs, const Move& move);

// The move as applications store it, and then as it was given if that differs.
std::vector<Move> spellings_of(os::FileSystem& fs, const Move& move);

// The command that applies every profile to this move.
std::string migrate_all_command(const Move& move);

}  // namespace paths_align::profile
