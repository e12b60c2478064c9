#include "run/workspace/quiet_boot.h"

#include <algorithm>
#include <set>

#include "plan/planner.h"
#include "support/files.h"

namespace paths_align::run {

using selection::Marker;

QuietBoot::QuietBoot(const Session& session, const State& state, const drift::Chain& aliases)
    : session_(session), state_(state) {
  for (const drift::Step& step : aliases)
    aliases_ += step.rules[0].from.text() + '\0' + step.rules[0].to.text() + '\0';
}

Hash QuietBoot::rules_hash(const std::string& memory_text) const {
  const std::vector<commit::RunNumber> runs = state_.folder.runs(commit::Phase::done);
  return hash_of(std::to_string(session_.selection.fingerprint) +
                 (session_.options.drift ? " drift " : " ") +
                 std::to_string(runs.empty() ? 0 : runs.back()) + memory_text + aliases_);
}

std::string QuietBoot::cache_file() const { return join(state_.folder.path(), "dialogues"); }

void QuietBoot::load() {
  loaded_for_ = rules_hash(state_.memory_text);
  known_ = drift::read_known(read_file(session_.fs, cache_file()).value_or(""), loaded_for_);
}

void QuietBoot::watch_loose_files(const std::vector<selection::FoundFile>& files) {
  for (const selection::FoundFile& file : files) {
    if (!file.marker) loose_.push_back({file.key});
  }
  std::ranges::sort(loose_, {}, &Marker::key);
  session_.workers.for_each(loose_.size(), 256, [&](std::size_t index, unsigned) {
    Marker& file = loose_[index];
    try {
      file.status = session_.fs.status(session_.location.absolute(file.key));
    } catch (const os::Error&) {
      return;  // reading it will name the problem
    }
    if (!known_) return;
    const auto before = known_->loose.find(file.key);
    file.unchanged = before != known_->loose.end() && before->second.is_still(file.status);
  });
}

bool QuietBoot::must_read(const selection::FoundFile& file) const {
  if (!known_ || file.marker) return true;
  const auto watched = std::ranges::lower_bound(loose_, file.key, {}, &Marker::key);
  return watched != loose_.end() && !watched->unchanged;
}

void QuietBoot::save(Survey& survey, const drift::Memory& memory, const std::string& memory_text) {
  std::set<std::string_view> unsettled;  // each file to retry, and the folders above it
  for (const auto& retry : memory.retries) {
    for (std::string_view key = retry.first; !key.empty(); key = parent_of(key))
      unsettled.insert(key);
    unsettled.insert("");
  }
  std::vector<Marker> dialogues;
  for (std::size_t i = 0; i < survey.found.markers.size(); ++i) {
    Marker& dialogue = survey.found.markers[i];
    if (!survey.origins[i].unclear && !unsettled.contains(parent_of(dialogue.key)))
      dialogues.push_back(std::move(dialogue));
  }
  std::erase_if(loose_, [&](const Marker& file) { return unsettled.contains(file.key); });

  const Hash rules = rules_hash(memory_text);
  if (known_ && rules == loaded_for_ && known_->dialogues.size() == dialogues.size() &&
      known_->loose.size() == loose_.size() && std::ranges::all_of(dialogues, &Marker::unchanged) &&
      std::ranges::all_of(loose_, &Marker::unchanged)) {
    return;
  }
  try {
    for (Marker& file : dialogues) note_own_write(file);
    for (Marker& file : loose_) note_own_write(file);
    write_file(session_.fs, cache_file(), drift::write_known(dialogues, loose_, rules));
  } catch (const os::Error&) {
    return;  // the next run scans everything
  }
}

// The run's own rewrite is told from the application's by the time that it kept.
void QuietBoot::note_own_write(Marker& file) const {
  if (file.unchanged || session_.report.files.empty()) return;
  const os::Status now = session_.fs.status(session_.location.absolute(file.key));
  const std::int64_t kept = file.status.modified;
  if (now.modified == kept || now.modified == kept + plan::kSameSizeAdvance) file.status = now;
}

}  // namespace paths_align::run
