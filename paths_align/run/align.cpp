#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "drift/drift.h"
#include "drift/known_dialogues.h"
#include "drift/siblings.h"
#include "run/recovery.h"
#include "run/retries.h"
#include "run/rewrite.h"
#include "run/runs.h"
#include "run/survey.h"
#include "support/failure.h"
#include "support/files.h"

namespace paths_align::run {
namespace {

using drift::Chain;
using drift::kDrift;
using selection::kAliasTableName;
using selection::Location;

Chain drift_chain(const match::Stage& rules) {
  return rules.empty() ? Chain() : Chain{{kDrift, rules}};
}

// Files that were not selected, or were saved during an interruption, have missed a move.
bool is_full(const Session& session, const State& state) {
  const Hash selection = session.selection.fingerprint;
  return session.options.full || session.options.check || state.finished_a_run ||
         state.memory.selection.value_or(selection) != selection;
}

// One paths_align: decides which files pass through which rules, then hands them to the pipeline.
class Aligner {
 public:
  Aligner(const Session& session, const State& state)
      : session_(session),
        state_(state),
        drift_(session.options.drift),
        full_(is_full(session, state)),
        work_{
            .intent = {.skip_keys = session.selection.skip_keys, .blobs = session.selection.blobs},
            .memory_before = state.memory_text,
            .memory = state.memory,
            .reported = session.options.check ? nullptr : &state.memory} {}

  void run() {
    if (drift_) find_moves();
    choose_aliases();
    if (!survey_) survey_dialogues();
    plan_jobs();
    if (session_.options.check) require_something_to_check();
    const std::string memory = rewrite(session_, state_.folder, work_);
    if (!session_.dry_run) save_known_dialogues(memory);
  }

 private:
  void find_moves() {
    std::optional<Location> previous = state_.memory.location;
    if (!previous) {
      survey_ = take_survey(session_, {}, std::nullopt);
      previous = survey_->agreed();
      // The only witness may be readable next time; until then, claim to know nothing.
      if (!survey_->has_evidence() && !survey_->is_complete()) return;
    }
    moves_ = drift::arrive(session_.fs, session_.location, previous, full_, work_.memory);
    siblings_.fill(moves_);
    work_.memory.selection = session_.selection.fingerprint;
  }

  void choose_aliases() {
    Chain& drift = work_.intent.table_edit.drift;
    if (const auto left = work_.memory.left.find(kAliasTableName);
        drift_ && left != work_.memory.left.end()) {
      drift = std::move(left->second.chain);
      work_.memory.left.erase(left);
    }
    drift::extend(drift, drift_chain(moves_));
    work_.table = edit_table(session_, work_.intent.table_edit);
    if (!work_.table.table) return work_.remember_left(std::string(kAliasTableName), drift);

    const std::vector<drift::Alias>& aliases = work_.table.table->aliases();
    const std::vector<AliasState> states = judge_aliases(session_, aliases, work_.memory);
    aliases_ = alias_steps(session_, aliases, states);
  }

  // Everything that a dialogue found to need nothing depends on, besides its own file.
  Hash circumstances(const std::string& memory) const {
    const std::vector<commit::RunNumber> runs = state_.folder.runs(commit::Phase::done);
    std::string all = std::to_string(session_.selection.fingerprint) + (drift_ ? " drift " : " ") +
                      std::to_string(runs.empty() ? 0 : runs.back()) + memory;
    for (const drift::Step& step : aliases_) {
      all.append(step.rules[0].from.text())
          .append(1, '\0')
          .append(step.rules[0].to.text())
          .append(1, '\0');
    }
    return hash_of(all);
  }

  void survey_dialogues() {
    if (!full_ && work_.intent.table_edit.drift.empty()) {
      known_for_ = circumstances(state_.memory_text);
      known_ = drift::read_known(
          read_file(session_.fs, state_.folder.dialogues_file()).value_or(""), known_for_);
    }
    const bool also_was_left = std::ranges::any_of(
        state_.memory.left, [](const auto& left) { return selection::is_also_key(left.first); });
    survey_ = take_survey(
        session_, {.known = known_ ? &*known_ : nullptr, .with_also = !known_ || also_was_left},
        state_.memory.location);
  }

  std::uint32_t add_chain(match::Stage own) {
    siblings_.fill(own);
    drift::add_rules(own, moves_);
    Chain chain = drift_chain(own);
    if (work_.intent.chains.empty()) {
      chain.insert(chain.end(), aliases_.begin(), aliases_.end());
    } else if (!aliases_.empty()) {
      chain.push_back({drift::kSameAliases});
    }
    return work_.add_chain(std::move(chain));
  }

  // Dialogues that stored the same place share a chain. Chain 0 is for all other files.
  std::vector<std::uint32_t> chains_of_dialogues() {
    add_chain({});
    std::map<std::pair<std::string, std::string>, std::uint32_t> by_place;
    std::vector<std::uint32_t> chains;
    for (const Testimony& testimony : survey_->testimonies) {
      chains.push_back(0);
      if (!testimony.stored) continue;
      const Location& stored = *testimony.stored;
      const auto [place, is_new] = by_place.try_emplace(
          {stored.root ? stored.root->text() : "", stored.workspace.text()}, 0);
      if (is_new) {
        match::Stage own = drift::drift_rules(session_.fs, stored, session_.location);
        if (own.empty()) drift::note_other_name(stored, session_.location, work_.memory);
        if (!own.empty()) place->second = add_chain(std::move(own));
      }
      chains.back() = place->second;
    }
    return chains;
  }

  void plan_jobs() {
    selection::Found& found = survey_->found;
    const auto is_read = [&](const selection::FoundFile& file) { return !known_ || file.marker; };
    if (!state_.memory.left.empty() || std::ranges::any_of(found.files, is_read)) {
      for (drift::Step& alias : aliases_) siblings_.fill(alias.rules);
    }
    const std::vector<std::uint32_t> chains = chains_of_dialogues();
    const auto chain_of = [&](const std::optional<std::size_t>& dialogue) {
      return dialogue ? chains[*dialogue] : 0;
    };
    Retries retries(session_, state_.memory, work_);

    for (selection::FoundFile& file : std::exchange(found.files, {})) {
      const std::uint32_t chain = chain_of(file.marker);
      const std::optional<std::uint32_t> retry = retries.chain_for(file.key, chain);
      if (known_ && !file.marker && !retry) continue;
      work_.jobs.push_back({std::move(file.key), retry.value_or(chain), file.is_link});
    }
    std::ranges::stable_sort(work_.jobs, {}, &Job::chain);  // few matchers are then alive at once
    attach_faults();

    std::vector<std::pair<std::string, std::uint32_t>> unreadable;
    for (const selection::Obstacle& folder : found.unreadable) {
      const std::string& key = folder.problem.path;
      const std::uint32_t chain = chain_of(folder.marker);
      unreadable.emplace_back(key, retries.chain_for(key, chain).value_or(chain));
    }
    retries.update_memory(0);
    for (const auto& [key, chain] : unreadable)
      work_.remember_left(key, work_.intent.whole_chain(chain));
    work_.hidden = std::move(found.hidden);
  }

  // A dialogue whose `path` could not be read is reported through its job, even if unselected.
  void attach_faults() {
    std::map<std::string_view, const store::Fault*> faults;
    for (std::size_t i = 0; i < survey_->testimonies.size(); ++i) {
      const std::optional<store::Fault>& fault = survey_->testimonies[i].fault;
      if (fault) faults[survey_->found.markers[i].key] = &*fault;
    }
    for (Job& job : work_.jobs) {
      if (const auto fault = faults.extract(job.key)) job.known_fault = fault.mapped();
    }
    for (const auto& [key, fault] : faults) {
      work_.jobs.push_back({std::string(key), work_.add_chain({}), false, fault});
    }
  }

  void require_something_to_check() const {
    if (work_.jobs.empty()) return session_.report.problems.push_back(nothing_to_check());
    if (drift_ && !state_.memory.location && !survey_->has_evidence()) {
      session_.report.problems.push_back(
          {"", "config",
           "--check cannot tell whether the root has moved: no dialogue.json has a usable "
           "\"path\", "
           "and no earlier run is remembered. To check the aliases alone, add --no-drift"});
    }
  }

  void save_known_dialogues(const std::string& memory) {
    std::set<std::string_view> with_left_files;
    for (const auto& left : work_.memory.left) {
      for (std::string_view key = left.first; !key.empty(); key = parent_of(key))
        with_left_files.insert(key);
      with_left_files.insert("");
    }
    try {
      std::vector<selection::Marker> settled;
      for (std::size_t i = 0; i < survey_->found.markers.size(); ++i) {
        selection::Marker& dialogue = survey_->found.markers[i];
        if (survey_->testimonies[i].unclear || with_left_files.contains(parent_of(dialogue.key)))
          continue;
        if (!dialogue.unchanged) note_own_write(dialogue);
        settled.push_back(std::move(dialogue));
      }
      const Hash now = circumstances(memory);
      if (known_ && now == known_for_ && known_->size() == settled.size() &&
          std::ranges::all_of(settled, &selection::Marker::unchanged)) {
        return;
      }
      write_file(session_.fs, state_.folder.dialogues_file(), drift::write_known(settled, now));
    } catch (const os::Error&) {
      return;  // the next run scans everything
    }
  }

  // The run's own rewrite is told from the application's by the time that it kept.
  void note_own_write(selection::Marker& dialogue) const {
    if (session_.report.files.empty()) return;
    const os::Status now = session_.fs.status(session_.location.absolute(dialogue.key));
    const std::int64_t kept = dialogue.status.modified;
    if (now.modified == kept || now.modified == kept + plan::kSameSizeAdvance)
      dialogue.status = now;
  }

  const Session& session_;
  const State& state_;
  const bool drift_;
  const bool full_;
  Work work_;
  drift::SiblingFinder siblings_{session_.fs};
  match::Stage moves_;  // for every file
  Chain aliases_;
  Hash known_for_ = 0;
  std::optional<selection::KnownMarkers> known_;
  std::optional<Survey> survey_;
};

}  // namespace

Report align(os::FileSystem& fs, const Options& options) {
  return run_session(fs, options, RootNeed::always, [&](Session& session) {
    const bool is_plain = !options.check && options.workspace.empty();
    if (is_plain && fs.status(session.location.absolute("")).type == os::FileType::missing) return;
    with_state(session, [&](const State& state) { Aligner(session, state).run(); });
  });
}

}  // namespace paths_align::run
