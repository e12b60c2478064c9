#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "run/workspace/work.h"

namespace paths_align::run {

// Brings the files that earlier runs had to leave into this one. Each gets the rules that it missed
// before any newer rule, and gets them once.
class Retries {
 public:
  // What becomes of a folder that an earlier run left. A heal reads all of it and so finishes it. A
  // migration reads only some of its files, so the folder is kept for a later retry.
  enum class Folders { finished, kept };

  Retries(const Session& session, const drift::Memory& before, Work& work, Folders folders)
      : session_(session), before_(before), work_(work), folders_(folders) {}

  // Whether the key, or a folder above it, was left.
  bool is_due(std::string_view key) const { return nearest(key) != nullptr; }
  // Whether a dialogue.json names an old place only because it could not be replaced, so that the
  // rest of its folder has been healed already. It is unclear if the file may instead have come
  // from a backup, and the old place's name is in use again.
  enum class Stale { no, yes, unclear };
  Stale is_known_to_be_stale(std::string_view key, const selection::Location& stored) const;
  // The rules that the key has missed, if any, and then the chain `current`.
  std::uint32_t chain_for(std::string_view key, std::uint32_t current);
  // For a file that was saved while a run lay interrupted: that run's chain, less the rules whose
  // OLD is in use again.
  std::uint32_t chain_for_saved(std::string_view key, std::uint32_t interrupted);
  // A folder that cannot be read now is left again, with this chain.
  void leave_folder(const std::string& key, std::uint32_t current);

  // Forgets what is being tried now or is gone. The rules of the rest go on with chain 0.
  void finish();
  // Part of finish().
  void warn_of_held_rules();

 private:
  using Entry = decltype(drift::Memory::retries)::value_type;

  struct Merged {
    std::uint32_t chain = 0;
    match::Stage held_back;
  };

  const Entry* nearest(std::string_view key) const;
  bool is_as_it_was_left(const Entry& entry) const;
  Merged merge(drift::Chain missed, std::uint32_t current, bool is_unchanged);
  bool is_old_in_use(const drift::Step& step, const match::Rule& rule) const;

  const Session& session_;
  const drift::Memory& before_;
  Work& work_;
  Folders folders_;
  std::set<std::string_view> tried_;
  std::map<std::tuple<const drift::Chain*, std::uint32_t, bool>, Merged> merged_;
  std::map<std::uint32_t, Merged> for_saved_;
  std::vector<std::pair<std::string, std::uint32_t>> unreadable_;
  std::vector<drift::Doubt> doubts_;
};

}  // namespace paths_align::run
