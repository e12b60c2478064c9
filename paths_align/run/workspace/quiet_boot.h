#pragma once

#include <optional>
#include <string>
#include <vector>

#include "drift/known_files.h"
#include "run/workspace/recovery.h"
#include "run/workspace/survey.h"

namespace paths_align::run {

// Lets paths_align pass over files that needed nothing last time, unless the rules have changed.
class QuietBoot {
 public:
  QuietBoot(const Session& session, const State& state, const drift::Chain& aliases);

  // Takes up what the last run noted, if it still holds. Otherwise every file is read.
  void load();
  bool is_quiet() const { return known_.has_value(); }
  const selection::KnownMarkers* dialogues() const { return known_ ? &known_->dialogues : nullptr; }

  // Notes the state of each file that belongs to no dialogue. Call it before any is read.
  void watch_loose_files(const std::vector<selection::FoundFile>& files);
  // False for a loose file that is as it was, or that a quiet boot does not watch.
  bool must_read(const selection::FoundFile& file) const;

  // After the run, whose memory has the text `memory_text`.
  void save(Survey& survey, const drift::Memory& memory, const std::string& memory_text);

 private:
  std::string cache_file() const;
  Hash rules_hash(const std::string& memory_text) const;
  void note_own_write(selection::Marker& file) const;

  const Session& session_;
  const State& state_;
  std::string aliases_;
  Hash loaded_for_ = 0;
  std::optional<drift::KnownFiles> known_;
  std::vector<selection::Marker> loose_;  // sorted by key
};

}  // namespace paths_align::run
